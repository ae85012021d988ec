# Morio et al. (2020), appendix A.4: types alone.
extends: cdcp-biaffine-paper.yaml
config:
  edge_loss_weight: 0.0
  label_loss_weight: 0.0
training:
  metric_for_best_model: type_f1
