# Bao et al. (2022), Table 3: without CPM in decoding.
extends: aae-gmam-paper.yaml
config:
  cpm_decoding: false
