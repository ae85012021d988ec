# For accuracy on essays: a large and a base-size parser, as an ensemble. Weights trained on AAE may not be passed on.
extends: aae-biaffine.yaml
members:
  - base_model: FacebookAI/roberta-large
    frozen_share: 0.5
    average_checkpoints: 4
    training: {num_train_epochs: 7, learning_rate: 4e-4}
  - {}
