# The defaults on 150 of CDCP's training comments, their own dev split included.
corpus: cdcp
max_train_documents: 150
config:
  target_competition: true  # as in the recorded run
