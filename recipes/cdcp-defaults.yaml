# What the bare `gmam train --train_data PATH` does from a plain encoder, on the training set of CDCP converted to brat:
#   gmam convert --corpus cdcp --split train --format brat -o cdcp-brat/train
#   gmam convert --corpus cdcp --split dev --format brat -o cdcp-brat/dev
train_data: cdcp-brat
base_model: facebook/bart-base
config:
  target_competition: true  # as in the recorded run
