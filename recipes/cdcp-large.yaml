# The large starter: cdcp-biaffine's design on a large encoder, of which the upper half is tuned.
extends: cdcp-biaffine-short.yaml
base_model: FacebookAI/roberta-large
frozen_share: 0.5
training:
  learning_rate: 5e-4
  seed: 1  # the better of 1 and 42 on dev
