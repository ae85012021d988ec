# cdcp-biaffine-short, trained on the comments as they are.
extends: cdcp-biaffine-short.yaml
trimmings: 0
