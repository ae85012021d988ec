# Bao et al. (2022), Table 3: without CPM.
extends: aae-gmam-paper.yaml
config:
  cpm_training: false
  cpm_decoding: false
