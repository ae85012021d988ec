# The default starter: the biaffine parser on BART's encoder, trained on the general corpus, as a LoRA adapter.
model_type: biaffine
base_model: facebook/bart-base
corpus: general
slips: 0.3
frozen_share: 0.17
keep_adapter: true
license: apache-2.0
config:
  label_loss_weight: 1.0
processor:
  lower_case: true
  max_length: 1024
training:
  num_train_epochs: 2
  learning_rate: 8e-4
  seed: 1
