"""`gmam evaluate`: score predictions, or a model, against gold documents."""

import argparse
import json
import logging
from typing import Any

import gmam
from datasets_scripts.corpora import CORPORA, SPLITS, read_corpus
from datasets_scripts.reading import ReadOptions, read_documents
from datasets_scripts.roles import Roles, check_labels
from gmam.cli.inputs import add_input_arguments, read_options
from gmam.cli.roles import add_objection_argument
from gmam.hub.records import read_settings
from gmam.hub.starters import find_model
from gmam.scoring.errors import break_down_errors
from gmam.scoring.given_spans import GIVEN_SPANS, score_given_spans
from gmam.scoring.items import SCORERS
from gmam.scoring.pairing import pair_documents
from gmam.scoring.reliability import reliability
from gmam.scoring.scorers import score
from gmam.scoring.tables import format_results
from gmam.scoring.uncertainty import RESAMPLES, compare, intervals
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "gold", nargs="?", metavar="GOLD", help="annotated documents; with --corpus, its archive or folder (optional)"
    )
    parser.add_argument("predicted", nargs="?", metavar="PREDICTED", help="predictions with the same ids")
    parser.add_argument("--model", metavar="NAME_OR_DIR", help="predict with this model, in place of PREDICTED")
    parser.add_argument("--corpus", choices=list(CORPORA), help="take gold from a benchmark corpus")
    parser.add_argument("--split", choices=SPLITS, help="the corpus's split (default: test)")
    parser.add_argument("--json", action="store_true", help="print one JSON object in place of the tables")

    group = parser.add_argument_group("scoring")
    group.add_argument(
        "--scorer", choices=SCORERS, help="what makes a relation right (default: gmam); sides ignores label names"
    )
    group.add_argument("--given-spans", action="store_true", help="score types and links on gold's spans")
    group.add_argument(
        "--overlap",
        type=_share,
        metavar="SHARE",
        help="count a span as right when this much of it matches, such as 0.5 (default: 1, or 0.5 under sides)",
    )
    group.add_argument("--threshold", type=_share, metavar="P", help="drop links that score below P")

    group = parser.add_argument_group("analysis")
    group.add_argument("--against", metavar="OTHER", help="test the difference from these predictions")
    group.add_argument("--errors", action="store_true", help="break errors down by kind and by distance")
    group.add_argument("--reliability", action="store_true", help="compare scores with how often they are right")
    group.add_argument(
        "--resamples",
        type=_natural,
        default=RESAMPLES,
        metavar="N",
        help=f"for intervals and the paired test; 0 leaves intervals out (default: {RESAMPLES})",
    )
    group.add_argument("--seed", type=_natural, default=0, help="of the resampling (default: 0)")
    add_objection_argument(parser)
    add_input_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    gold_path, predicted_path = _paths(arguments)
    _check_options(arguments)
    gold = _read_gold(gold_path, arguments)
    other = _read_predictions(arguments.against, gold, arguments) if arguments.against else None
    predicted = _read_predictions(predicted_path, gold, arguments) if predicted_path else _predict(gold, arguments)
    check_labels([*gold, *predicted, *(other or [])], "relation", arguments.objection_label, "--objection-label")
    if arguments.scorer != "sides":
        _warn_of_foreign_labels(gold, predicted)
    results = _evaluate(gold, predicted, other, arguments)
    print(json.dumps(results, indent=2) if arguments.json else format_results(results))


def _evaluate(
    gold: list[Document],
    predicted: list[Document],
    other: list[Document] | None,
    arguments: argparse.Namespace,
) -> dict[str, Any]:
    settings = read_settings(find_model(arguments.model)) if arguments.model else {}
    roles = Roles.of_model(settings).updated(objections=arguments.objection_label)
    roles = roles.for_document(next(iter(predicted), {}))
    if arguments.given_spans:
        scorer, results = GIVEN_SPANS, score_given_spans(gold, predicted)
    else:
        scorer = arguments.scorer or "gmam"
        results = score(gold, predicted, scorer, overlap=arguments.overlap, roles=roles)
    resampling = {"overlap": results.get("overlap", 1), "resamples": arguments.resamples, "seed": arguments.seed}
    if arguments.resamples:
        results["intervals"] = intervals(gold, predicted, scorer, roles=roles, **resampling)
    if other is not None:
        results["against"] = compare(gold, predicted, other, scorer, roles=roles, **resampling)
    if arguments.errors:
        results["errors"] = break_down_errors(gold, predicted)
    if arguments.reliability:
        results["reliability"] = reliability(gold, predicted)
    return results


def _paths(arguments: argparse.Namespace) -> tuple[str | None, str | None]:
    gold, predicted = arguments.gold, arguments.predicted
    if arguments.corpus and not arguments.model and not predicted:
        gold, predicted = None, gold
    if not gold and not arguments.corpus:
        raise InputError("give GOLD, a file of annotated documents, or name a benchmark with --corpus.")
    if bool(predicted) == bool(arguments.model):
        raise InputError("give either PREDICTED, a file of predictions, or a model with --model.")
    return gold, predicted


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.split and not arguments.corpus:
        raise InputError("--split needs --corpus.")
    if arguments.given_spans and (arguments.scorer or arguments.overlap not in (None, 1)):
        raise InputError("--given-spans has its own scores. Leave out --scorer and --overlap.")
    if arguments.overlap == 0:
        raise InputError("--overlap must be above 0.")
    if arguments.against and not arguments.resamples:
        raise InputError("--against needs --resamples above 0.")


def _read_gold(path: str | None, arguments: argparse.Namespace) -> list[Document]:
    if arguments.corpus:
        return read_corpus(arguments.corpus, path)[arguments.split or "test"]
    assert path is not None
    gold = list(read_documents([path], read_options(arguments, require_text=bool(arguments.model))))
    if not any(document["components"] for document in gold):
        raise InputError(f"{path} has no annotated components. For a benchmark's archive, add --corpus.")
    return gold


def _read_predictions(path: str, gold: list[Document], arguments: argparse.Namespace) -> list[Document]:
    # The reading options describe GOLD, which needn't share a format with the predictions.
    documents = list(read_documents([path], ReadOptions(require_text=False)))
    if _same_texts_in_order(gold, documents):
        # Files without ids are given ids made from their own names, which then differ.
        documents = [{**found, "id": expected["id"]} for expected, found in zip(gold, documents, strict=True)]
    try:
        pair_documents(gold, documents)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if arguments.threshold:
        for document in documents:
            document["relations"] = [
                link for link in document["relations"] if link.get("score", 1) >= arguments.threshold
            ]
    return documents


def _same_texts_in_order(gold: list[Document], predicted: list[Document]) -> bool:
    """Whether the texts, and no id, say that each prediction is for the gold document in its place."""
    texts = [document.get("text") for document in gold]
    return (
        None not in texts
        and texts == [document.get("text") for document in predicted]
        and {document["id"] for document in gold}.isdisjoint(document["id"] for document in predicted)
    )


def _predict(gold: list[Document], arguments: argparse.Namespace) -> list[Document]:
    questions = [_without_answers(document, arguments.given_spans) for document in gold]
    pair_documents(gold, questions)  # Doubled ids should fail before the model has run, not after.
    pipeline = gmam.load(arguments.model)
    return list(pipeline(questions, given_spans=arguments.given_spans, threshold=arguments.threshold))


def _without_answers(document: Document, keep_spans: bool) -> Document:
    spans = [
        {"start": component["start"], "end": component["end"], "label": ""} for component in document["components"]
    ]
    question: Document = {key: document[key] for key in ("id", "text") if key in document}
    return {**question, "components": spans if keep_spans else [], "relations": []}


def _warn_of_foreign_labels(gold: list[Document], predicted: list[Document]) -> None:
    for kind in ("components", "relations"):
        expected, found = (
            sorted({item["label"] for document in side for item in document[kind]}) for side in (gold, predicted)
        )
        if expected and found and set(expected).isdisjoint(found):
            logger.warning(
                f"The {kind} share no label: gold has {expected}, and the predictions {found}. Try --scorer sides."
            )


def _share(value: str) -> float:
    try:
        if 0 <= (share := float(value)) <= 1:
            return share
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{value!r} is not a number from 0 to 1")


def _natural(value: str) -> int:
    if not value.isdecimal() or int(value) >= 2**32:
        raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from 0 to {2**32 - 1}")
    return int(value)
