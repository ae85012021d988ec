"""A recipe's training and dev documents, with its label changes applied. No torch."""

import os
import random
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from datasets_scripts.corpora import read_corpus
from datasets_scripts.corpora.dev_split import split_off_dev
from datasets_scripts.corpora.loading import corpus_title
from datasets_scripts.reading import ReadOptions, read_documents
from gmam.training.recipe import Recipe, refuse_unknown
from processing.documents import Document, InputError, make_document

Data = str | os.PathLike[str] | Iterable[Mapping[str, Any]]

# What a model is given in place of an empty label, as in xAIF, whose components have no types.
UNTYPED = {"components": "component", "relations": "related"}


class Splits(NamedTuple):
    name: str
    train: list[Document]
    dev: list[Document]
    taught: int = 0  # how many of train a teacher labelled


def load_splits(recipe: Recipe, train_data: Data | None = None, eval_data: Data | None = None) -> Splits:
    """Data given here, as a path, documents or a Dataset, takes the place of the recipe's."""
    train_data = recipe.train_data if train_data is None else train_data
    eval_data = recipe.eval_data if eval_data is None else eval_data
    dev = None if eval_data is None else read_data(eval_data, recipe)
    if train_data is not None:
        name = Path(train_data).resolve().name if isinstance(train_data, str | os.PathLike) else "custom data"
        train = read_data(train_data, recipe)
    elif recipe.corpus:
        corpus = read_corpus(recipe.corpus)
        name = corpus_title(recipe.corpus)
        train = corpus["train"]
        if recipe.max_train_documents is None and dev is None:
            dev = corpus["dev"]
    else:
        raise InputError("There is nothing to train on. Give --train_data PATH, or a recipe that names a corpus.")

    if recipe.max_train_documents is not None:
        train = random.Random(0).sample(train, min(recipe.max_train_documents, len(train)))
    if dev is None:
        train, dev = split_off_dev(train, find_copies(train))
    changed = change_labels([*train, *dev], recipe.rename_labels, recipe.drop_labels)
    train, dev = changed[: len(train)], changed[len(train) :]
    if not any(document["components"] for document in train):
        raise InputError(f"{name} has no annotated components. `gmam convert` shows what was read.")
    return Splits(name, train, dev)


def read_data(data: Data, recipe: Recipe) -> list[Document]:
    """Documents with distinct ids, which scoring and the dev split rely on."""
    if isinstance(data, str | os.PathLike):
        documents = list(read_documents(Path(data), ReadOptions(recipe.input_format, recipe.encoding)))
    elif hasattr(data, "features"):
        from datasets_scripts.arrow import from_dataset

        documents = list(from_dataset(data))
    else:
        documents = [make_document(record, f"document {index}") for index, record in enumerate(data)]
    if len({document.get("id") for document in documents} - {None}) < len(documents):
        return [{**document, "id": str(index)} for index, document in enumerate(documents)]
    return documents


def find_copies(documents: Iterable[Document]) -> list[list[str]]:
    """Groups of ids with the same text, whatever its spacing."""
    by_text: dict[str, list[str]] = {}
    for document in documents:
        by_text.setdefault(" ".join(document["text"].split()), []).append(document["id"])
    return [ids for ids in by_text.values() if len(ids) > 1]


def change_labels(documents: Sequence[Document], renames: Mapping[str, str], drops: Sequence[str]) -> list[Document]:
    """Rename, and so merge, or drop labels of components and relations. A dropped component takes its relations."""
    labels = {item["label"] for document in documents for kind in UNTYPED for item in document[kind]}
    refuse_unknown([*renames, *drops], labels, "label")

    def renamed(item: Mapping[str, Any], kind: str) -> dict[str, Any]:
        return {**item, "label": renames.get(item["label"], item["label"]) or UNTYPED[kind]}

    changed = []
    for document in documents:
        kept = [index for index, component in enumerate(document["components"]) if component["label"] not in drops]
        positions = {index: position for position, index in enumerate(kept)}
        relations = [
            renamed(relation, "relations") | {end: positions[relation[end]] for end in ("source", "target")}
            for relation in document["relations"]
            if relation["label"] not in drops and relation["source"] in positions and relation["target"] in positions
        ]
        components = [renamed(document["components"][index], "components") for index in kept]
        changed.append({**document, "components": components, "relations": relations})
    return changed
