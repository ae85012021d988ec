# Bao et al. (2022), Table 3: without CPM.
extends: cdcp-gmam-paper.yaml
config:
  cpm_training: false
  cpm_decoding: false
