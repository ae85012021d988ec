# Bao et al. (2022), row 3 of Table 5.
extends: cdcp-gmam-paper.yaml
config:
  rpe: "1234567"
