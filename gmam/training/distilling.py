"""More to learn from: a teacher's graphs of texts that nobody has labelled."""

import os
from collections.abc import Iterable, Sequence

from tqdm.auto import tqdm

from datasets_scripts.corpora import read_corpus
from gmam.prediction.predictor import load
from gmam.training.data import Splits, read_data
from gmam.training.recipe import Recipe
from processing.documents import Document, InputError

_TEXTS_A_CALL = 256


def add_taught_texts(splits: Splits, recipe: Recipe) -> Splits:
    """They only ever join train, and never repeat a labelled text, so dev and a corpus's test stay unseen."""
    if not recipe.unlabelled_data:
        if recipe.teacher:
            raise InputError("A teacher needs texts to label: give --unlabelled_data PATH.")
        return splits
    held_out = read_corpus(recipe.corpus)["test"] if recipe.corpus else []
    known = {_words(document) for document in (*splits.train, *splits.dev, *held_out)}
    found = read_data(os.path.expandvars(recipe.unlabelled_data), recipe)
    new = list({words: document for document in found if (words := _words(document)) and words not in known}.values())
    graphs = [document for document in new if "predicted_by" in document]
    graphs += _teach([document["text"] for document in new if "predicted_by" not in document], recipe)
    if unknown := _labels(graphs) - _labels([*splits.train, *splits.dev]):
        raise InputError(f"The teacher gives the label {min(unknown)!r}, which the labelled data lacks.")
    taught = [
        {"id": f"taught-{number}", "text": graph["text"]}
        | {"components": list(map(_without_score, graph["components"]))}
        | {"relations": list(map(_without_score, graph["relations"]))}
        for number, graph in enumerate(graphs)
    ]
    return splits._replace(train=[*splits.train, *taught], taught=len(taught))


def _teach(texts: Sequence[str], recipe: Recipe) -> list[Document]:
    if not texts:
        return []
    if not recipe.teacher:
        raise InputError(f"{recipe.unlabelled_data} has texts that no model has labelled: give --teacher MODEL.")
    teacher = load(recipe.teacher, precision="fast")
    starts = tqdm(range(0, len(texts), _TEXTS_A_CALL), f"Labelling {len(texts):,} texts", unit="batch", disable=None)
    return [graph for start in starts for graph in teacher(texts[start : start + _TEXTS_A_CALL])]


def _words(document: Document) -> str:
    return " ".join(document["text"].split())


def _labels(documents: Iterable[Document]) -> set[str]:
    return {item["label"] for each in documents for item in (*each["components"], *each["relations"])}


def _without_score(item: Document) -> Document:
    """Scores differ in their last digits between machines, and would keep a run from resuming."""
    return {key: value for key, value in item.items() if key != "score"}
