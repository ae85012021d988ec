# Bao et al. (2022), Table 2: BART-B, with neither RPE nor CPM.
extends: aae-gmam-paper.yaml
config:
  rpe: original
  cpm_training: false
  cpm_decoding: false
