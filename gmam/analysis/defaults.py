"""The defaults of grouping, kept where `--help` can read them without importing torch."""

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
MAX_CHECKS = 30_000
