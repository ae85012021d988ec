"""Argument Annotated Essays, version 2 (Stab and Gurevych 2017), under the GMAM paper's protocol."""

import re

from datasets_scripts.corpora.corpus import Corpus, Files
from datasets_scripts.formats.brat import parse_brat
from processing.documents import Document, InputError

SPLIT_FILE = "train-test-split.csv"
STANCE_LINKS = {"For": "supports", "Against": "attacks"}


def read_aae(files: Files) -> dict[str, list[Document]]:
    splits: dict[str, list[Document]] = {"train": [], "test": []}
    try:
        for id, split in re.findall(r'(essay\d+)"?;"?(TRAIN|TEST)', files[SPLIT_FILE].decode()):
            essay = parse_brat(files[f"{id}.txt"].decode(), files[f"{id}.ann"].decode(), id, f"{id}.ann")
            splits[split.lower()].append(link_claims(essay))
    except KeyError as error:
        raise InputError(f"{error.args[0]} is missing.") from None
    except UnicodeDecodeError:
        raise InputError("a file is not in UTF-8.") from None
    return splits


def link_claims(essay: Document) -> Document:
    """Link each claim to each major claim of its own paragraph, with the label that its stance implies."""
    components = essay["components"]
    paragraphs = [essay["text"].count("\n", 0, component["start"]) for component in components]
    links = [
        {"source": source, "target": target, "label": label}
        for source, claim in enumerate(components)
        if (label := STANCE_LINKS.get(claim.get("attributes", {}).get("Stance")))
        for target, major_claim in enumerate(components)
        if major_claim["label"] == "MajorClaim" and paragraphs[source] == paragraphs[target]
    ]
    relations = sorted(essay["relations"] + links, key=lambda link: (link["source"], link["target"]))
    return {**essay, "relations": relations}


AAE = Corpus(
    title="AAE",
    url="https://tudatalib.ulb.tu-darmstadt.de/bitstream/handle/tudatalib/2422/ArgumentAnnotatedEssays-2.0.zip",
    file_pattern=rf"essay\d+\.(txt|ann)|{re.escape(SPLIT_FILE)}",
    read=read_aae,
    sizes={"train": 322, "test": 80},
    copies=(
        ("essay141", "essay143", "essay145"),
        ("essay162", "essay197"),
        ("essay171", "essay210", "essay400"),
        ("essay209", "essay377"),
    ),
)
