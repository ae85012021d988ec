# The default starter: the biaffine parser on BART's encoder, trained on the general corpus, as a LoRA adapter.
model_type: biaffine
base_model: facebook/bart-base
corpus: general
trimmings: 0.12
slips: 0.3
lora_rank: 32
frozen_share: 0.17
average_checkpoints: 1
keep_adapter: true
license: apache-2.0
config:
  target_competition: true
  span_transformer: true
  pair_product: true
  label_loss_weight: 1.0  # a link's label is its side here
processor:
  lower_case: true
  max_length: 1024
training:
  max_steps: 3000
  learning_rate: 7e-4
  warmup_steps: 100
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 1500, decay_type: linear}
  eval_steps: 500
  seed: 1
