# The default starter: the biaffine parser on BART's encoder, end to end, as a LoRA adapter.
model_type: biaffine
base_model: facebook/bart-base
corpus: cdcp
trimmings: 0.25
frozen_share: 0.17
keep_adapter: true
license: apache-2.0
training:
  num_train_epochs: 5
  learning_rate: 8e-4
