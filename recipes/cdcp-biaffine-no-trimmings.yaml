# The default starter, trained on the comments as they are.
extends: cdcp-biaffine.yaml
trimmings: 0
