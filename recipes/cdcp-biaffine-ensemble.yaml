# Morio et al. (2020): the ensemble of a run's three best checkpoints.
extends: cdcp-biaffine-paper.yaml
ensemble_checkpoints: 3
