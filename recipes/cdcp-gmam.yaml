# The GMAM starter: the paper's model with our departures, as a LoRA adapter.
model_type: gmam
base_model: facebook/bart-base
corpus: cdcp
trimmings: 0.25
frozen_share: 0.17
keep_adapter: true
license: apache-2.0
config:
  rpe_shift: 0
  pointer_feedback: true
  tagger: true
  link_prior: true
  tuple_order: text
  none_penalty: 2.0
  tune_none_penalty: true
generation:
  num_beams: 1
training:
  num_train_epochs: 8
  learning_rate: 8e-4
