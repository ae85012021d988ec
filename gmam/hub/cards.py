"""A model's card, made from its config and the record of its training."""

import re
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment

from gmam.hub.credits import corpora_behind
from gmam.hub.licenses import license_metadata
from gmam.hub.records import read_record, without_paths

_TEMPLATE = Path(__file__).with_name("card.md.jinja")
LEAST_TRANSFORMERS = "5.20"  # which brought `SubConfigSpec`
_MEASURES = {
    "component_f1": "component F1",
    "relation_f1": "relation F1",
    "relation_precision": "relation precision",
    "relation_recall": "relation recall",
    "link_f1": "link F1, spans given",
    "type_f1": "type F1, spans given",
}


def write_card(
    folder: Path, config: Any, max_length: int, location: str, revision: str | None = None, *, onnx: bool = False
) -> None:
    """Write `folder`'s README.md. Its example loads `location`, at `revision` if that is a Hub repository."""
    run = read_record(folder)
    scores = [
        (key.removesuffix("_given_spans"), measure, values[name])
        for key, values in sorted(run.get("scores", {}).items(), key=lambda item: not item[0].startswith("test"))
        for name, measure in _MEASURES.items()
        if name in values
    ]
    name, recipe = Path(location).name, run.get("recipe", {})
    license = license_metadata(recipe.get("license"), recipe.get("license_name"))
    results = [
        EvalResult(
            task_type="token-classification",
            task_name="Argument mining",
            dataset_type=_dataset_id(run["data"]["name"]),
            dataset_name=run["data"]["name"],
            dataset_split=split,
            metric_type=next((kind for kind in ("precision", "recall") if kind in measure), "f1"),
            metric_name=measure,
            metric_value=value,
        )
        for split, measure, value in scores
    ]
    members = getattr(config, "member_changes", None) or [{}]
    bases = {
        without_paths(base): changes.get("base_revision", config.base_revision)
        for changes in members
        if (base := changes.get("base_model", config.base_model))
    }
    on_hub = [base for base in bases if re.fullmatch(r"[\w.-]+/[\w.-]+", base)]
    metadata = ModelCardData(
        library_name="onnx" if onnx else "transformers",
        tags=["argument-mining"],
        base_model=on_hub if len(on_hub) > 1 else next(iter(on_hub), None),
        model_name=name,
        eval_results=results or None,
        **license,  # type: ignore[arg-type]
    )
    environment = Environment(trim_blocks=True, keep_trailing_newline=True)
    environment.filters["code"] = _code
    card = environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        metadata=metadata.to_yaml(),
        name=name,
        location=location,
        revision=revision,
        onnx=onnx,
        least_transformers=LEAST_TRANSFORMERS,
        config=config,
        bases=bases,
        corpora=corpora_behind(folder),
        run=run,
        scores=scores,
        license=recipe.get("license_name") or recipe.get("license"),
        max_length=max_length,
    )
    (folder / "README.md").write_text(card, encoding="utf-8")


def _dataset_id(name: str) -> str:
    """The Hub refuses a card whose dataset's type has any other character."""
    return re.sub(r"[^a-z0-9_.]+", "-", name.lower()).strip("-") or "custom-data"


def _code(text: str) -> str:
    """A Markdown code span, so that a label stays text whatever it holds."""
    text = " ".join(text.split())
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
