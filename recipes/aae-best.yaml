# For accuracy on essays: a large parser and two of base size, as an ensemble.
# Weights trained on AAE may not be passed on.
extends: aae-biaffine.yaml
members:
  - base_model: facebook/bart-large-mnli
    frozen_share: 0.25
    average_checkpoints: 4
    training: {num_train_epochs: 7, learning_rate: 4e-4}
  - {}
  - {}
