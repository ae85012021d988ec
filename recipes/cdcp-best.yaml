# For accuracy on comments: the runs of cdcp-large and the default starter, as an ensemble.
extends: cdcp-biaffine.yaml
keep_adapter: false
config:
  component_threshold: 0.3
members:
  - base_model: FacebookAI/roberta-large
    frozen_share: 0.5
    average_checkpoints: 3
    training:
      num_train_epochs: 5
      learning_rate: 5e-4
      lr_scheduler_type: linear
      seed: 1
  - {}
