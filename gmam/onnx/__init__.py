"""Writes the biaffine parser as ONNX graphs, and runs those without torch."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it starts, and gmam is meant to run offline.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
