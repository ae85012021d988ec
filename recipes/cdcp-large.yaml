# The default starter's recipe on a large encoder, of which the upper half is tuned.
extends: cdcp-biaffine.yaml
base_model: FacebookAI/roberta-large
frozen_share: 0.5
training:
  learning_rate: 5e-4
