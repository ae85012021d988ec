"""Rows and columns, whatever file they came from: the header, the texts and the ids."""
