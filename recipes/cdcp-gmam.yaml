# The GMAM starter: the paper's model with our departures, as a LoRA adapter.
model_type: gmam
base_model: facebook/bart-base
corpus: cdcp
trimmings: 0.25
keep_adapter: true
license: apache-2.0
config:
  pointer_feedback: true
  tagger: true
  tuple_order: text
  none_penalty: 2.0
  tune_none_penalty: true
  text_config:
    attention_dropout: 0.0
    activation_dropout: 0.0
generation:
  num_beams: 1
training:
  num_train_epochs: 7
  learning_rate: 8e-4
