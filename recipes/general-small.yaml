# The fast starter: general's parser on half a MiniLM, which also learns from general's graphs of the whole pool.
extends: general.yaml
base_model: sentence-transformers/all-MiniLM-L12-v2
teacher: general
unlabelled_data: $GMAM_CORPORA/pool
lora_rank: 48
config:  # three epochs are too few to overfit in
  input_dropout: 0.0
  mlp_dropout: 0.05
  output_dropout: 0.05
  target_competition: false
  text_config:
    hidden_dropout_prob: 0.0
    num_hidden_layers: 6  # a sentence encoder's top layers blur its words, so these beat all-MiniLM-L6-v2
processor:
  max_length: 512
training:
  max_steps: 6000  # 13,000 at this rate, with more dropout, score two points less on dev's links
  learning_rate: 1e-3
  lr_scheduler_kwargs: {num_decay_steps: 4500}
  eval_steps: 2000
