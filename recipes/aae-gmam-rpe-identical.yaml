# Bao et al. (2022), row 6 of Table 5.
extends: aae-gmam-paper.yaml
config:
  rpe: "identical"
