# Bao et al. (2022), Table 3 without RPE, which is also row 8 of Table 5.
extends: aae-gmam-paper.yaml
config:
  rpe: original
