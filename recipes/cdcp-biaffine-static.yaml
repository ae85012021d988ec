# Morio et al. (2020) without ELMo: fixed word embeddings in place of contextual ones.
extends: cdcp-biaffine-paper.yaml
config:
  word_features: embeddings
