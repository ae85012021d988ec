# For accuracy on comments: cdcp-large and the default starter, as an ensemble.
extends: cdcp-biaffine.yaml
keep_adapter: false
config:
  component_threshold: 0.3
members:
  - base_model: FacebookAI/roberta-large
    frozen_share: 0.5
    training:
      learning_rate: 5e-4
  - {}
