# Bao et al. (2022), Table 3: without CPM in training.
extends: aae-gmam-paper.yaml
config:
  cpm_training: false
