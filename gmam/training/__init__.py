"""Training: recipes, data, the trainer, and tuning on dev data."""
