"""Files to and from documents. Nothing here imports torch."""
