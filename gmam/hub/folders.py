"""Opens and writes the two kinds of model folder: whole models, and LoRA adapters over a named base."""

import json
import logging
import shutil
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, GenerationConfig, PreTrainedConfig
from transformers.utils.logging import get_verbosity, set_verbosity

from gmam.hub.registry import MODELS
from gmam.hub.starters import at_revision, find_base
from gmam.onnx.folder import is_onnx
from modeling_gmam.base_config import ArgumentMiningConfig
from modeling_gmam.base_model import ArgumentMiningModel, share_weights
from processing.documents import InputError
from processing.processor import ArgumentMiningProcessor

ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
PROCESSOR_CONFIG = "processor_config.json"


def open_model(folder: Path) -> tuple[Any, ArgumentMiningProcessor]:
    """The model in float32, with any adapter merged, and its processor."""
    config = open_config(folder)
    if not isinstance(config, ArgumentMiningConfig):
        raise InputError(
            f"{folder} holds a {config.model_type} model, not one for argument mining. Train one on it with "
            "`gmam train --base_model`."
        )
    processor = open_processor(folder)
    try:
        if (folder / ADAPTER_CONFIG).is_file():
            return _merge_adapter(folder, config), processor
        return _open_pretrained(folder, config), processor
    except SafetensorError as error:
        raise InputError(f"The weights in {folder} are damaged ({error}). Copy the model again.") from error


def open_config(folder: Path) -> Any:
    if is_onnx(folder):
        raise InputError(f"{folder} is an ONNX export, which only predicts. Name the model that it was exported from.")
    try:
        return AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except ValueError as error:
        raise InputError(f"{folder}: {str(error).splitlines()[0]}") from error


def open_processor(folder: Path) -> ArgumentMiningProcessor:
    settings = json.loads((folder / PROCESSOR_CONFIG).read_text(encoding="utf-8"))
    settings = {key: value for key, value in settings.items() if key not in ("auto_map", "processor_class")}
    return ArgumentMiningProcessor(open_tokenizer(folder), **settings)


def open_tokenizer(folder: Path) -> Any:
    """A bare adapter, such as a starter, leaves the tokenizer to its base."""
    if (folder / ADAPTER_CONFIG).is_file() and not (folder / "tokenizer.json").is_file():
        return open_tokenizer(find_base(base_of(open_config(folder))))
    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


def base_of(config: Any) -> str:
    return at_revision(config.base_model, config.base_revision)


def open_base(name: str, text_config: PreTrainedConfig, model_class: Any) -> tuple[Any, ArgumentMiningModel | None]:
    """The pretrained backbone that `name` holds for a `model_class`, and the whole model if it is one of ours."""
    folder = find_base(name)
    if not isinstance(open_config(folder), ArgumentMiningConfig):
        return _open_pretrained(folder, text_config), None
    earlier, _ = open_model(folder)
    if not hasattr(earlier, "backbone"):
        raise InputError(f"{name} is an ensemble, which can't be trained further.")
    if model_class.can_generate() and not earlier.can_generate() and text_config.is_encoder_decoder:
        backbone = open_base(base_of(earlier.config), text_config, model_class)[0]  # for the decoder that it dropped
        _copy_layers(earlier.backbone, backbone.get_encoder(), name)
    elif text_config.to_diff_dict() != earlier.backbone.config.to_diff_dict():
        backbone = type(earlier.backbone)(text_config)
        _copy_layers(earlier.backbone, backbone, name)
    else:
        backbone = earlier.backbone
    return backbone, earlier


def _copy_layers(source: nn.Module, target: nn.Module, name: str) -> None:
    """A target with fewer layers gets the lower ones."""
    missing = target.load_state_dict(source.state_dict(), strict=False).missing_keys
    if lacking := [key for key in missing if not key.startswith("pooler.")]:
        raise InputError(f"text_config asks for more than {name} has, such as {min(lacking)}.")


def save_settings(model: Any, folder: Path) -> None:
    """What an adapter needs beside its weights, and peft leaves out."""
    settings = json.loads(model.config.to_json_string())
    for key in ("auto_map", "custom_pipelines"):  # the folder holds no code
        settings.pop(key, None)
    settings["base_model"] = model.config.base_model  # unlike a whole model, an adapter needs a local base's path
    (folder / "config.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
    if model.can_generate():
        model.generation_config.save_pretrained(folder)


def shrink_adapter(checkpoint: Path, folder: Path) -> None:
    """Copy a checkpoint's adapter in float16, without its optimiser, tokenizer and code."""
    folder.mkdir()
    weights = {name: weight.half() for name, weight in load_file(checkpoint / ADAPTER_WEIGHTS).items()}
    save_file(weights, folder / ADAPTER_WEIGHTS, metadata={"format": "pt"})
    for path in (ADAPTER_CONFIG, PROCESSOR_CONFIG, "config.json", "generation_config.json"):
        if (checkpoint / path).is_file():
            shutil.copyfile(checkpoint / path, folder / path)
    share_weights(folder)


def _open_pretrained(folder: Path, config: PreTrainedConfig) -> Any:
    """A base model's own head and pooler go unused, so the library's table of them would only alarm."""
    verbosity = get_verbosity()
    set_verbosity(max(verbosity, logging.ERROR))
    try:
        model, report = AutoModel.from_pretrained(
            folder, config=config, dtype=torch.float32, use_safetensors=True, output_loading_info=True
        )
    finally:
        set_verbosity(verbosity)
    if missing := [name for name in report["missing_keys"] if not name.startswith("pooler.")]:
        raise InputError(f"The weights in {folder} lack {min(missing)}. Copy the model again.")
    return model


def _merge_adapter(folder: Path, config: Any) -> Any:
    from peft import PeftModel

    if not (folder / ADAPTER_WEIGHTS).is_file():  # peft would fall back to a pickle
        raise InputError(f"{folder} has no {ADAPTER_WEIGHTS}.")
    model_class = next(model for model in MODELS.values() if model.config_class is type(config))
    model = model_class(config, open_base(base_of(config), config.text_config, model_class)[0])
    if model.can_generate():
        model.generation_config = GenerationConfig.from_pretrained(folder)
    merged = PeftModel.from_pretrained(model, folder, torch_device="cpu").merge_and_unload()
    return merged.requires_grad_().eval()  # peft froze it, and it may be trained further
