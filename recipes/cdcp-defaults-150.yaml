# The defaults, from a plain encoder, on 150 of CDCP's training comments, their own dev split included.
corpus: cdcp
max_train_documents: 150
base_model: facebook/bart-base
config:
  target_competition: true  # as in the recorded run
