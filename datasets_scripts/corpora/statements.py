"""Statements sorted by the point that they make and the side that they take: what the matcher learns from."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datasets_scripts.corpora.sources import corpora_folder
from processing.documents import InputError

_OWN_FOLDER = Path(__file__).parent / "statement_sets"
_PERSPECTRUM_SIDES = {"SUPPORT": 1, "UNDERMINE": -1}


@dataclass(frozen=True)
class Statement:
    text: str
    points: frozenset[str]  # empty where it makes none of its debate's listed points
    side: int  # 1 or -1


@dataclass(frozen=True)
class Debate:
    """Statements on one subject. Two say the same if they share a point and a side."""

    name: str
    statements: list[Statement]
    has_one_question: bool  # then sides compare across points, and not only within each


def read_written(name: str) -> list[Debate]:
    """The project's invented demands, each with its paraphrases and its opposite.

    `frames` and `held-out` have several demands on each subject, in one sentence frame. `sides` has one, with
    many ways to be for and against it.
    """
    return [
        Debate(
            f"{name}-{number}",
            [
                Statement(text, frozenset({str(index)}), side)
                for index, point in enumerate(family["points"])
                for key, side in [("for", 1), ("against", -1)]
                for text in point[key]
            ],
            has_one_question=False,
        )
        for number, family in enumerate(_read_lines(_OWN_FOLDER / f"{name}.jsonl"))
    ]


def read_pool_requests() -> list[Debate]:
    """Real requests from four consultations of the pool, model-labelled, for choosing settings."""
    labels = _read_lines(_OWN_FOLDER / "pool-requests.jsonl")
    files = {_find(f"pool/{label['source']}.jsonl") for label in labels}
    texts = {row["id"]: row["text"] for path in files for row in _read_lines(path)}
    sets = defaultdict(list)
    for label in labels:
        text = " ".join(texts[label["id"]][label["start"] : label["end"]].split())
        sets[label["set"]].append(Statement(text, frozenset({label["point"]}), label["side"]))
    return [Debate(name, statements, has_one_question=False) for name, statements in sets.items()]


def read_argkp(split: str) -> list[Debate]:
    """Arguments that people matched to key points (Bar-Haim et al. 2020)."""

    def rows(kind: str) -> list[dict[str, str]]:
        with _find(f"KPA_2021_shared_task/kpm_data/{kind}_{split}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    points = defaultdict(set)
    for row in rows("labels"):
        if row["label"] == "1":
            points[row["arg_id"]].add(row["key_point_id"])
    topics = defaultdict(list)
    for row in rows("arguments"):
        topics[row["topic"]].append(Statement(row["argument"], frozenset(points[row["arg_id"]]), int(row["stance"])))
    return [Debate(topic, statements, has_one_question=True) for topic, statements in topics.items()]


def read_perspectrum() -> list[Debate]:
    """People's clusters of paraphrases for and against each claim (Chen et al. 2019)."""

    def read(name: str) -> Any:
        return json.loads(_find(f"perspectrum/data/dataset/{name}_v1.0.json").read_bytes())

    texts = {row["pId"]: row["text"].strip() for row in read("perspective_pool")}
    return [
        Debate(
            claim["text"],
            [
                Statement(texts[pid], frozenset({str(index)}), _PERSPECTRUM_SIDES[cluster["stance_label_3"]])
                for index, cluster in enumerate(claim["perspectives"])
                if cluster["stance_label_3"] in _PERSPECTRUM_SIDES
                for pid in cluster["pids"]
            ],
            has_one_question=True,
        )
        for claim in read("perspectrum_with_answers")
    ]


def _find(name: str) -> Path:
    folder = corpora_folder()
    if folder is None or not (folder / name).is_file():
        raise InputError(f"Set GMAM_CORPORA to a folder that holds {name}.")
    return folder / name


def _read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
