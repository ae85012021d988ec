# cdcp-biaffine's design on a shorter schedule with a falling rate, and no span penalty.
# Its ablations start from this.
extends: cdcp-biaffine.yaml
average_checkpoints: 3
config:
  span_penalty: 0.0
training:
  num_train_epochs: 5
  lr_scheduler_type: linear
  seed: 42
