"""The corpora: the project's own general one, CDCP, and Argument Annotated Essays."""

from datasets_scripts.corpora.loading import CORPORA, SPLITS, load_aae, load_cdcp, load_general, read_corpus

__all__ = ["CORPORA", "SPLITS", "load_aae", "load_cdcp", "load_general", "read_corpus"]
