# The defaults, from a plain encoder, on 50 of CDCP's training comments, their own dev split included.
corpus: cdcp
max_train_documents: 50
base_model: facebook/bart-base
config:
  target_competition: true  # as in the recorded run
