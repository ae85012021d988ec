# cdcp-biaffine-short, with a span described by its own attention alone.
extends: cdcp-biaffine-short.yaml
config:
  span_context: false
