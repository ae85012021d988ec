# The same run as the starter. Its record comes from `gmam predict --given-spans`.
extends: cdcp-biaffine.yaml
