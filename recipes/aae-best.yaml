# For accuracy on essays. Weights trained on AAE may not be passed on.
base_model: FacebookAI/roberta-large
corpus: aae
attributes: [Stance]
frozen_share: 0.5
batch_tokens: 400
config:
  graph_shape: forest
processor:
  unit: paragraph-in-context
training:
  num_train_epochs: 5
  learning_rate: 4e-4
