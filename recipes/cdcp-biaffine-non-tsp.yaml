# Morio et al. (2020), appendix A.2: one span attention and one BiLSTM serve both tasks.
extends: cdcp-biaffine-paper.yaml
config:
  task_specific: false
