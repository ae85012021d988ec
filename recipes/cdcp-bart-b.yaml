# Bao et al. (2022), Table 2: BART-B, with neither RPE nor CPM.
extends: cdcp-gmam-paper.yaml
config:
  rpe: original
  cpm_training: false
  cpm_decoding: false
