# cdcp-biaffine-short on a large encoder, of which the upper half is tuned.
extends: cdcp-biaffine-short.yaml
base_model: FacebookAI/roberta-large
frozen_share: 0.5
training:
  learning_rate: 5e-4
