"""Loading, saving and publishing models."""
