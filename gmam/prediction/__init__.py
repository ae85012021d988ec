"""The predictor, and jobs over many texts: streaming, resuming, several processes and lower precisions."""
