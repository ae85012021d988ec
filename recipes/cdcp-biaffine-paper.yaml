# Morio et al. (2020): spans given, each read alone by a frozen encoder under a learned layer mix, then TSP and PLBA.
# The paper trains for 100 epochs.
model_type: biaffine
base_model: FacebookAI/roberta-base
corpus: cdcp
lora_rank: 0
batch_tokens: null
average_checkpoints: 1
config:
  word_features: layer_mix
  encode_spans_alone: true
  segmenter: false
  shared_lstm_size: 300
  task_lstm_size: 300
  task_lstm_layers: 3
  residual_task_lstm: false
  span_context: false
  type_feedback: false
  mlp_size: 700
  pair_mlp_size: 0
  target_competition: false
  edge_bias: 0.0
  input_dropout: 0.33
  recurrent_dropout: 0.33
  output_dropout: 0.33
  mlp_dropout: 0.33
  edge_loss_weight: 0.6
  label_loss_weight: 0.2
  type_loss_weight: 0.2
training:
  num_train_epochs: 20
  per_device_train_batch_size: 16
  learning_rate: 1e-3
  lr_scheduler_type: constant
  warmup_steps: 0
  adam_beta2: 0.999
  weight_decay: 0.0
  eval_strategy: epoch
