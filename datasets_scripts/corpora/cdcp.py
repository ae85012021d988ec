"""CDCP, the Cornell eRulemaking Corpus, prepared as in Niculae, Park and Cardie (2017)."""

import json
from typing import Any

from datasets_scripts.corpora.corpus import Corpus, Files
from processing.documents import Document, InputError, make_document

# A merged proposition takes the first of these that any of its parts has.
LABEL_PRECEDENCE = ("policy", "value", "testimony", "reference", "fact")

Range = tuple[int, int]  # the first and last proposition, ends included
RangeLink = tuple[Range, int, str]
Links = dict[tuple[int, int], str]


def read_cdcp(files: Files) -> dict[str, list[Document]]:
    splits: dict[str, list[Document]] = {"train": [], "test": []}
    for name, content in files.items():
        if name.endswith(".ann.json"):
            stem = name.removesuffix(".ann.json")
            split, id = stem.split("/")
            try:
                record = prepare_comment(files[f"{stem}.txt"].decode(), json.loads(content))
            except (LookupError, TypeError, ValueError):
                raise InputError(f"{name} or its text is damaged or missing.") from None
            splits[split].append(make_document({"id": id, **record}, name))
    return splits


def prepare_comment(text: str, annotation: dict[str, Any]) -> dict[str, Any]:
    """Apply the three steps behind published figures: drop nested links, merge ranges, close links."""
    links: list[RangeLink] = [
        ((first, last), target, label)
        for label in ("reason", "evidence")
        for (first, last), target in annotation[f"{label}s"] or []
    ]
    links = [link for link in links if not _encloses_another(link, links)]
    last_of_range = {first: last for (first, last), _, _ in links}

    offsets, labels = annotation["prop_offsets"], annotation["prop_labels"]
    components: list[dict[str, Any]] = []
    component_of: list[int] = []
    while (first := len(component_of)) < len(offsets):
        last = last_of_range.get(first, first)
        label = min(labels[first : last + 1], key=LABEL_PRECEDENCE.index)
        component_of += [len(components)] * (last - first + 1)
        components.append({"start": offsets[first][0], "end": offsets[last][1], "label": label})

    direct = {(component_of[first], component_of[target]): label for (first, _), target, label in links}
    relations = [
        {"source": source, "target": target, "label": label}
        for (source, target), label in sorted(_close_transitively(direct).items())
    ]
    return {"text": text, "components": components, "relations": relations}


def _encloses_another(link: RangeLink, links: list[RangeLink]) -> bool:
    first, last = link[0]
    return first < last and any(
        other != (first, last) and (other[0] <= last and first <= other[1] or first <= target <= last)
        for other, target, _ in links
    )


def _close_transitively(direct: Links) -> Links:
    """A new link takes the label of its last hop."""
    closed = dict(direct)
    pending = list(direct)
    for source, middle in pending:
        for (start, target), label in direct.items():
            if start == middle and target != source and (source, target) not in closed:
                closed[source, target] = label
                pending.append((source, target))
    return closed


CDCP = Corpus(
    title="CDCP",
    url="https://facultystaff.richmond.edu/~jpark/data/cdcp_acl17.zip",
    file_pattern=r"(train|test)/\d+\.(txt|ann\.json)",
    read=read_cdcp,
    sizes={"train": 581, "test": 150},
    copies=(("00410", "00411"), ("00450", "00467"), ("00626", "00628"), ("00930", "01273")),
)
