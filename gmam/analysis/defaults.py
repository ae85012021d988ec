"""The models that compare sentences, kept where `--help` can read them without importing torch."""

from pathlib import Path

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
MATCHER = Path(__file__).parent / "matcher_adapter"
