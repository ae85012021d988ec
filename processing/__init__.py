"""Text to tensors and back. Copied beside saved weights as remote code, so it is flat and self-contained."""
