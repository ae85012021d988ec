"""Makes the Auto classes and `pipeline` know this package's models."""

from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from modeling_gmam.biaffine_config import BiaffineConfig
from modeling_gmam.biaffine_model import BiaffineEnsembleForArgumentMining, BiaffineForArgumentMining
from modeling_gmam.gmam_config import GMAMConfig
from modeling_gmam.gmam_model import GMAMForArgumentMining
from processing.pipeline import ArgumentMiningPipeline
from processing.processor import ArgumentMiningProcessor

__all__ = ["MODELS", "TASK", "BiaffineConfig", "GMAMConfig"]

TASK = "argument-mining"
# By the names that recipes use.
MODELS: dict[str, Any] = {
    "biaffine": BiaffineForArgumentMining,
    "gmam": GMAMForArgumentMining,
}

for _model in (*MODELS.values(), BiaffineEnsembleForArgumentMining):
    AutoConfig.register(_model.config_class.model_type, _model.config_class)
    AutoModel.register(_model.config_class, _model)
    AutoProcessor.register(_model.config_class, ArgumentMiningProcessor)
PIPELINE_REGISTRY.register_pipeline(TASK, pipeline_class=ArgumentMiningPipeline, pt_model=AutoModel, type="text")
