"""The models that compare sentences, kept where `--help` can read them without importing torch."""

from pathlib import Path

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
MATCHER_BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MATCHER = Path(__file__).parent / "matcher_adapter"
