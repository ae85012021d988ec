# For accuracy on comments: cdcp-large and cdcp-biaffine-short, as an ensemble.
extends: cdcp-biaffine-short.yaml
keep_adapter: false
config:
  component_threshold: 0.3
members:
  - base_model: FacebookAI/roberta-large
    frozen_share: 0.5
    training:
      learning_rate: 5e-4
  - {}
