"""The body of a request, in the shape that Hugging Face's endpoints take."""

import json
from dataclasses import dataclass
from typing import Any

from processing.documents import Document, InputError

MAX_TEXTS = 1000
_MAX_BEAMS = 16  # each takes memory, which all clients share
_PARAMETERS = {
    "threshold": ("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1),
    "given_spans": ("true or false", lambda value: type(value) is bool),
    "num_beams": (
        f"a whole number from 1 to {_MAX_BEAMS}",
        lambda value: type(value) is int and 0 < value <= _MAX_BEAMS,
    ),
}


@dataclass(frozen=True)
class Payload:
    inputs: Any
    parameters: dict[str, Any]

    @property
    def items(self) -> dict[str, str | Document]:
        """Each text or document, under the name that an error gives it."""
        if isinstance(self.inputs, list):
            return {f"inputs[{index}]": item for index, item in enumerate(self.inputs)}
        return {"inputs": self.inputs}

    def answer(self, documents: list[Document]) -> Document | list[Document]:
        """In the shape that the predictor gives for these inputs."""
        if isinstance(self.inputs, list):
            return documents
        return documents[0] | {"flags": documents[0].get("flags", [])} if isinstance(self.inputs, str) else documents[0]


def read_payload(body: bytes) -> Payload:
    try:
        value = json.loads(body)
        json.dumps([[value]], allow_nan=False)  # a document's other keys are sent back
    except (ValueError, RecursionError) as error:
        raise InputError(f'The body is not JSON ({error}). Send {{"inputs": "A text."}}, in UTF-8.') from None
    if not isinstance(value, dict) or "inputs" not in value:
        raise InputError('The body needs "inputs": a text, a document, or a list of them.')
    if unknown := value.keys() - {"inputs", "parameters"}:
        raise InputError(f'The body has the unknown key {min(unknown)[:40]!r}. Options go under "parameters".')

    payload = Payload(value["inputs"], _read_parameters(value.get("parameters")))
    if isinstance(payload.inputs, list) and len(payload.inputs) > MAX_TEXTS:
        raise InputError(f"There are {len(payload.inputs):,} inputs, over the limit of {MAX_TEXTS:,}. Split them up.")
    for place, item in payload.items.items():
        if not isinstance(item, str | dict):
            raise InputError(f"{place}: expected a text or a document, not {json.dumps(item)[:40]}.")
    return payload


def _read_parameters(parameters: Any) -> dict[str, Any]:
    if not isinstance(parameters, dict | None):
        raise InputError('"parameters" must be an object, such as {"threshold": 0.5}.')
    for name, value in (parameters or {}).items():
        if name not in _PARAMETERS:
            raise InputError(f"{name[:40]!r} is not a parameter. Choose from {', '.join(_PARAMETERS)}.")
        wanted, is_valid = _PARAMETERS[name]
        if value is not None and not is_valid(value):
            raise InputError(f'"{name}" must be {wanted}, not {json.dumps(value)[:40]}.')
    return {name: value for name, value in (parameters or {}).items() if value is not None}
