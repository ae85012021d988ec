# The default starter: the biaffine parser, end to end, as a LoRA adapter.
model_type: biaffine
base_model: FacebookAI/roberta-base
corpus: cdcp
trimmings: 0.25
keep_adapter: true
license: apache-2.0
config:
  text_config:
    attention_probs_dropout_prob: 0.0
training:
  num_train_epochs: 5
