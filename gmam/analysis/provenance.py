"""What the models behind a report's graphs say of their labels and their accuracy. There may be several."""

from collections.abc import Mapping, Sequence
from typing import Any

from datasets_scripts.roles import Roles
from gmam.screening.language import ENGLISH
from processing.documents import Document

Model = Mapping[str, Any]


class Provenance:
    """`unnamed` holds the settings and `scores` of the model that made the graphs that name none."""

    def __init__(self, documents: Sequence[Document], unnamed: Model) -> None:
        self._unnamed = unnamed
        self._groups: list[tuple[Model, list[Document]]] = []
        for document in [each for each in documents if each["components"]] or documents:
            model = self._model_of(document)
            if (group := next((group for other, group in self._groups if other == model), None)) is None:
                self._groups.append((model, group := []))
            group.append(document)

    def languages_of(self, document: Document) -> set[str]:
        return set(self._model_of(document).get("languages") or ENGLISH)

    @property
    def scores(self) -> Mapping[str, Any] | None:
        """Only those that hold for every graph."""
        first, *others = [model.get("scores") for model, _ in self._groups] or [None]
        return first if all(each == first for each in others) else None

    @property
    def roles(self) -> Roles:
        requests, objections, supports = set[str](), set[str](), set[str]()
        for model, documents in self._groups:
            roles = Roles.of_model(model)
            requests |= roles.request_labels({each["label"] for one in documents for each in one["components"]})
            for label in {each["label"] for one in documents for each in one["relations"]}:
                (objections if roles.is_objection(label) else supports).add(label)
        return Roles(requests, objections, supports)

    def _model_of(self, document: Document) -> Model:
        return document.get("predicted_by") or self._unnamed
