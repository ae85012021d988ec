# GMAM on the general corpus, as a LoRA adapter: general's encoder, under the lower half of BART's decoder.
extends: cdcp-gmam.yaml
base_model: general
corpus: general
license: apache-2.0
trimmings: 0.12
slips: 0.3
frozen_share: 0.5
average_checkpoints: 1
config:
  text_config: {decoder_layers: 3}
training:
  max_steps: 1800
  learning_rate: 7e-4
  warmup_steps: 60
  lr_scheduler_type: warmup_stable_decay
  lr_scheduler_kwargs: {num_decay_steps: 1100, decay_type: linear}
  eval_steps: 900
  seed: 1
