"""Writes a model and its processor as an ONNX folder."""

import json
from pathlib import Path
from typing import Any

import torch

from datasets_scripts.extras import require
from gmam.onnx.folder import FORMAT_VERSION, MODEL_TYPE, SPANS, WORDS, WORDS_INT8
from gmam.probe import probe_document
from modeling_gmam.base_config import ArgumentMiningConfig
from processing.documents import InputError

_BACKBONE_SETTINGS = {"text_config", "base_model", "base_revision"}


def obstacle(settings: dict[str, Any]) -> str | None:
    """Why a model with this config.json can't be exported, if it can't."""
    if settings.get("model_type") == "gmam":
        return "GMAM writes its graph by a search, which ONNX can't hold"
    for own in (settings, *settings.get("member_changes", ())):
        for name in ("encode_spans_alone", "shared_lstm_size"):
            if own.get(name):
                return f"A parser with {name} loops over its spans, which ONNX can't hold"
    return None


def check_exportable(settings: dict[str, Any]) -> None:
    if reason := obstacle(settings):
        raise InputError(f"{reason}. Export it without --onnx, or choose a biaffine parser such as general.")
    for library in ("onnxruntime", "onnxscript"):
        require(library, "onnx")


def save_onnx(model: Any, processor: Any, folder: Path) -> None:
    """The graphs, their settings and the tokenizer. `model` is changed on the way, and is of no use after."""
    import onnx_ir as ir

    from gmam.onnx.int8 import write_int8
    from gmam.onnx.tracing import trace_spans, trace_words

    window = processor.encode(probe_document(), given_spans=True)[0]
    example = processor.collate([window] * 3, spans=True)
    # The tracer takes a size of 1 for a constant, and a short window may hold a single span.
    example["spans"] = torch.nn.functional.pad(example["spans"], (0, 0, 0, 1), value=-1)
    for name, trace in ((WORDS, trace_words), (SPANS, trace_spans)):
        ir.save(trace(model, example), folder / name, external_data=f"{name}.data")
    write_int8(folder / WORDS, folder / WORDS_INT8, processor.pad([window], spans=True))

    config = {name: getattr(model.config, name) for name in ArgumentMiningConfig.setting_names() - _BACKBONE_SETTINGS}
    config |= {"model_type": MODEL_TYPE, "format_version": FORMAT_VERSION, "finds_spans": model.config.finds_spans}
    _write_json(folder / "config.json", config)
    settings = {key: value for key, value in processor.to_dict().items() if key not in ("auto_map", "processor_class")}
    _write_json(folder / "processor_config.json", settings | {"pad_token_id": processor.tokenizer.pad_token_id})
    processor.tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


def _write_json(path: Path, settings: dict[str, Any]) -> None:
    path.write_text(json.dumps(settings, indent=2, sort_keys=True) + "\n", encoding="utf-8")
