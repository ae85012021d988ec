"""Argument mining: text in, a graph of claims and reasons out."""

__version__ = "0.1.0"
