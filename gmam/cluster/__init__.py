"""Prediction on Ray Data: a batch function, and a job from one folder to another."""
