# What the bare `gmam train --train_data PATH` does, on the training set of CDCP converted to brat:
#   gmam convert --corpus cdcp --split train --format brat -o cdcp-brat/train
#   gmam convert --corpus cdcp --split dev --format brat -o cdcp-brat/dev
train_data: cdcp-brat
config:
  target_competition: true  # as in the recorded run
