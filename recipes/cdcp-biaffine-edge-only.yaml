# Morio et al. (2020), appendix A.4: edges alone. Its types and labels are untrained.
extends: cdcp-biaffine-paper.yaml
config:
  label_loss_weight: 0.0
  type_loss_weight: 0.0
training:
  metric_for_best_model: link_f1
