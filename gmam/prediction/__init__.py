"""Prediction over many texts: streaming, resuming, several processes and lower precisions."""
