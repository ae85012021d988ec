"""Compare predicted argument graphs with gold ones. Only `load_metric` imports torch."""
