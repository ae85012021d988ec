# Morio et al. (2020), appendix A.4: the labels of gold edges alone. Score it with --threshold 0.
extends: cdcp-biaffine-paper.yaml
tune: false
config:
  edge_loss_weight: 0.0
  type_loss_weight: 0.0
training:
  eval_strategy: "no"
