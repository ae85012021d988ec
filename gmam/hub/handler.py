"""What Hugging Face's Inference Endpoints call. It runs beside a model's weights, on torch and transformers alone."""

from typing import Any

from transformers import pipeline


class EndpointHandler:
    def __init__(self, path: str = "") -> None:
        task: Any = "argument-mining"
        self.miner = pipeline(task, model=path or ".", trust_remote_code=True)

    def __call__(self, data: dict[str, Any]) -> Any:
        """`inputs` is a text, a document or a list of them, and `parameters` holds options such as `threshold`."""
        if "inputs" not in data:
            raise ValueError('The body needs "inputs": a text, a document, or a list of them.')
        return self.miner(data["inputs"], **(data.get("parameters") or {}))
