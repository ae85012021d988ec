# The default starter, with the bilinear edge score alone.
extends: cdcp-biaffine.yaml
config:
  pair_mlp_size: 0
