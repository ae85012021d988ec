# The default starter's design on a shorter schedule with a falling rate. Its ablations start from this.
extends: cdcp-biaffine.yaml
average_checkpoints: 3
training:
  num_train_epochs: 5
  lr_scheduler_type: linear
  seed: 42
