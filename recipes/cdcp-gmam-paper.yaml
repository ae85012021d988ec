# Bao et al. (2022), section 5.4, with none of our departures.
model_type: gmam
base_model: facebook/bart-base
corpus: cdcp
lora_rank: 0
frozen_share: 0
batch_tokens: null
average_checkpoints: 1
tune: false
config:
  one_word_components: false
processor:
  max_length: 1024
generation:
  num_beams: 4
training:
  num_train_epochs: 75
  per_device_train_batch_size: 32
  learning_rate: 8e-5
  adam_beta2: 0.999
  warmup_steps: 0.01
  eval_strategy: epoch
