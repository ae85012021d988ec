# For accuracy on comments: the runs of cdcp-large and cdcp-biaffine, as an ensemble.
extends: cdcp-biaffine.yaml
keep_adapter: false
config:
  component_threshold: 0.3
members:
  - extends: cdcp-large.yaml
    config: {span_penalty: 1.0}
  - {}
