# For accuracy on essays: a large and a base-size parser, as an ensemble. Weights trained on AAE may not be passed on.
corpus: aae
attributes: [Stance]
batch_tokens: 400
config:
  graph_shape: forest
  span_penalty: 1.0
  component_threshold: 0.3
processor:
  unit: paragraph-in-context
training:
  lr_scheduler_type: constant_with_warmup
  seed: 1
members:
  - base_model: FacebookAI/roberta-large
    frozen_share: 0.5
    average_checkpoints: 4
    training: {num_train_epochs: 7, learning_rate: 4e-4}
  - base_model: facebook/bart-base
    frozen_share: 0.17
    average_checkpoints: 5
    training: {num_train_epochs: 8, learning_rate: 8e-4}
