# aae-best with its two base-size parsers started from general, and six epochs. On dev the two are level.
# Weights trained on AAE may not be passed on.
extends: aae-biaffine.yaml
processor: {lower_case: false, max_length: 512}  # general's own way of reading would not suit the large member
training: {num_train_epochs: 6, learning_rate: 6e-4}
members:
  - base_model: null  # the default start, general, with the labels of the data
  - base_model: null
  - base_model: facebook/bart-large-mnli
    frozen_share: 0.25
    average_checkpoints: 4
    training: {learning_rate: 4e-4}
