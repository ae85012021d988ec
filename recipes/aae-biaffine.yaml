# cdcp-biaffine's design on essays. Weights trained on AAE may not be passed on.
model_type: biaffine
base_model: facebook/bart-base
corpus: aae
attributes: [Stance]
batch_tokens: 400
frozen_share: 0.17
average_checkpoints: 5
config:
  target_competition: true
  graph_shape: forest
  span_penalty: 1.0
  component_threshold: 0.3
processor:
  unit: paragraph-in-context
training:
  num_train_epochs: 8
  learning_rate: 8e-4
  lr_scheduler_type: constant_with_warmup
  seed: 1
