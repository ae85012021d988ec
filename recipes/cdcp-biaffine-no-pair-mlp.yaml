# cdcp-biaffine-short, with the bilinear edge score alone.
extends: cdcp-biaffine-short.yaml
config:
  pair_mlp_size: 0
