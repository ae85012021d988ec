# A starter: the biaffine parser on BART's encoder, end to end, as a LoRA adapter.
model_type: biaffine
base_model: facebook/bart-base
corpus: cdcp
trimmings: 0.25
frozen_share: 0.17
average_checkpoints: 5
keep_adapter: true
license: apache-2.0
config:
  target_competition: true
  span_penalty: 1.0
training:
  num_train_epochs: 8
  learning_rate: 8e-4
  lr_scheduler_type: constant_with_warmup  # keeps the checkpoints apart, so that their mean gains more
  seed: 2  # the better of 1 and 2 on dev
