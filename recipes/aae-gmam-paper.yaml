# Bao et al. (2022), section 5.4, on AAE's paragraphs. Weights trained on AAE may not be passed on.
extends: cdcp-gmam-paper.yaml
corpus: aae
processor:
  unit: paragraph
  skip_title: true
training:
  learning_rate: 5e-5
