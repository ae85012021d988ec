# Bao et al. (2022), row 4 of Table 5.
extends: aae-gmam-paper.yaml
config:
  rpe: "1231233"
