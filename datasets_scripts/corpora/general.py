"""The general corpus. The package holds its labels and its invented texts; others' texts are joined to them by id."""

import csv
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from datasets_scripts.corpora.sources import corpora_folder
from processing.documents import Document, InputError, make_document

LABELS_FOLDER = Path(__file__).parent / "general_labels"
GENERAL_CORPORA = {"general": ("en",), "multilingual": ("en", "de", "es", "fr")}
#: The test texts, labelled again without sight of the first labels. `read_labels` gives them, without text.
SECOND_PASS = "second-pass"

# Where a source's texts are in the folder of corpora, and their field. The English ones are in `pool/`.
_CLONES = {
    "austria-climate": ("openData/austria-climate.*/comments.csv", "comment-body"),
    "decide-madrid": ("decide-madrid-2019-annotations/data/*.jsonl", "text"),
}


def read_general(name: str, split: str, source: str | Path | None = None) -> list[Document]:
    """A split, sorted by id. `source` is the folder of corpora."""
    records = [record for record in read_labels(split) if record["meta"]["language"] in GENERAL_CORPORA[name]]
    folder = Path(source).expanduser() if source else corpora_folder()
    sources = {record["meta"]["source"] for record in records if "text" not in record}
    texts = {text_id(text): text for name in sources for text in _read_texts(folder, name)} if folder else {}
    lacking = Counter(r["meta"]["source"] for r in records if "text" not in r and r["id"] not in texts)
    if lacking:
        raise InputError(
            f"the {name} corpus needs {lacking.total():,} public texts for {split} that gmam doesn't hold, in "
            f"{', '.join(sorted(_place(source)[0] for source in lacking))}. Set GMAM_CORPORA to the folder with those"
            + (f": {folder} lacks them." if folder else ".")
        )
    return [make_document({"text": texts.get(record["id"]), **record}, record["id"]) for record in records]


def read_labels(split: str) -> list[dict[str, Any]]:
    """Documents as the package holds them: only the invented ones have their text."""
    records = (record for path in (LABELS_FOLDER / split).glob("*.jsonl") for record in _read_rows(path))
    return sorted(records, key=itemgetter("id"))


def text_id(text: str) -> str:
    """A hash, so that labels can never be laid over a text that differs from theirs."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _place(source: str) -> tuple[str, str]:
    return _CLONES.get(source, (f"pool/{source}.jsonl", "text"))


def _read_texts(folder: Path, source: str) -> Iterator[str]:
    pattern, field = _place(source)
    return (row[field].strip() for path in folder.glob(pattern) for row in _read_rows(path) if row[field])


def _read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file)
