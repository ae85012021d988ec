"""Argument mining: text in, a graph of claims and reasons out.

Names are imported on first use, so that `import gmam` and `gmam --help` don't wait for torch.
"""

import importlib
from typing import Any

__version__ = "0.1.0"

_MODELS = "gmam.hub.registry"  # importing it also registers the Auto classes
_HOMES = {
    "load": "gmam.prediction.predictor",
    "BatchPredictor": "gmam.cluster.batches",
    "Roles": "datasets_scripts.roles",
    "train": "gmam.training.run",
    "export": "gmam.hub.export",
    "score": "gmam.scoring.scorers",
    "load_metric": "gmam.scoring",
    "read_documents": "gmam.documents",
    "write_documents": "gmam.documents",
    "to_dataset": "datasets_scripts.arrow",
    "from_dataset": "datasets_scripts.arrow",
    "to_networkx": "datasets_scripts.graphs",
    "summarize": "gmam.report.summarizing",
    "render": "gmam.report.view",
    "load_general": "datasets_scripts.corpora",
    "load_cdcp": "datasets_scripts.corpora",
    "load_aae": "datasets_scripts.corpora",
    "InputError": "processing.documents",
    "ArgumentMiningTrainer": "gmam.training.trainer",
    "ArgumentMiningPipeline": _MODELS,
    "ArgumentMiningProcessor": _MODELS,
    "BiaffineConfig": _MODELS,
    "BiaffineForArgumentMining": _MODELS,
    "GMAMConfig": _MODELS,
    "GMAMForArgumentMining": _MODELS,
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gmam' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
