# Bao et al. (2022), row 7 of Table 5.
extends: cdcp-gmam-paper.yaml
config:
  rpe: "per_tuple"
