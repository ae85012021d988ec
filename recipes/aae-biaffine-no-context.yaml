# aae-biaffine, reading one paragraph at a time.
extends: aae-biaffine.yaml
processor:
  unit: paragraph
