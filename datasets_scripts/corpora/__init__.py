"""The benchmark corpora: CDCP and Argument Annotated Essays."""

from datasets_scripts.corpora.loading import CORPORA, SPLITS, load_aae, load_cdcp, read_corpus

__all__ = ["CORPORA", "SPLITS", "load_aae", "load_cdcp", "read_corpus"]
