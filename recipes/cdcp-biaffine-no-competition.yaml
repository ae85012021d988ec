# The default starter, with each edge scored on its own.
extends: cdcp-biaffine.yaml
config:
  target_competition: false
