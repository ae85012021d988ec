"""What an ONNX folder holds."""

import json
from pathlib import Path

MODEL_TYPE = "gmam-onnx"
FORMAT_VERSION = 1  # of ONNX folders, which are counted apart from those for torch

# Each graph has its weights beside it, in NAME.data. The graph in int8 also reads the embeddings of WORDS.
WORDS, WORDS_INT8, SPANS = GRAPHS = "words.onnx", "words-int8.onnx", "spans.onnx"
NETWORK_FILES = [*GRAPHS, *(f"{name}.data" for name in GRAPHS)]


def is_onnx(folder: Path) -> bool:
    try:
        return json.loads((folder / "config.json").read_bytes())["model_type"] == MODEL_TYPE
    except (OSError, ValueError, LookupError, TypeError):
        return False
