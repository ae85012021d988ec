# Morio et al. (2020), appendix A.3: twenty trials over Table 2, without contextual features or TSP.
extends: cdcp-biaffine-paper.yaml
config:
  word_features: embeddings
  task_specific: false
search:
  trials: 20
  space:
    config.input_dropout: [0.25, 0.33, 0.45]
    config.shared_lstm_size: [200, 300, 400]
    config.task_lstm_size: [200, 300, 400]
    config.task_lstm_layers: [2, 3]
    config.recurrent_dropout: [0.25, 0.33, 0.45]
    config.output_dropout: [0.25, 0.33, 0.45]
    config.mlp_size: [600, 700]
    config.mlp_dropout: [0.25, 0.33, 0.45]
    config.edge_loss_weight, config.label_loss_weight, config.type_loss_weight:
      - [0.6, 0.2, 0.2]
      - [0.4, 0.3, 0.3]
      - [0.333, 0.333, 0.333]
    training.learning_rate: [0.0012, 0.0011, 0.001, 0.0009, 0.0008]
