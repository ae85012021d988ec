# The starter for English, German, Spanish and French: general's parser on the lower eight layers of XLM-R.
extends: general.yaml
base_model: FacebookAI/xlm-roberta-base
corpus: multilingual
license: apache-2.0
languages: [de, en, es, fr]
lora_rank: 24
frozen_share: 0.25
config:
  target_competition: false
  text_config: {num_hidden_layers: 8}  # a third less work; the top layers serve masked words most
processor:
  max_length: 512
training:
  max_steps: 2400
  learning_rate: 6e-4
  lr_scheduler_kwargs: {num_decay_steps: 1200}
  eval_steps: 600
