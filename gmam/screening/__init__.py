"""What a text is, whatever its graph: blank, failed, a pointer to files, or in a language unknown to the model."""
