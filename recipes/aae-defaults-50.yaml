# The defaults on 50 of AAE's training essays, their own dev split included.
corpus: aae
max_train_documents: 50
config:
  target_competition: true  # as in the recorded run
