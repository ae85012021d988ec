# cdcp-biaffine-short, with each edge scored on its own.
extends: cdcp-biaffine-short.yaml
config:
  target_competition: false
