"""The share of the general corpus's texts whose requests change under an edit that changes no meaning.

python benchmarks/harmless_edits.py general
"""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from datasets_scripts.corpora.general import read_general
from processing.documents import Document

EDITS: dict[str, Callable[[str], str]] = {
    '"Hi, " in front': lambda text: f"Hi, {text}",
    '"Thanks." behind': lambda text: f"{text} Thanks.",
    "all capitals": str.upper,
    "all lower case": str.lower,
    "no last full stop": lambda text: text.removesuffix("."),
}


def requests(document: Document) -> list[list[str]]:
    """Each request's words, without their case and punctuation."""
    found = (component["text"] for component in document["components"] if component["label"] == "policy")
    return [re.findall(r"\w+", text.casefold()) for text in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    arguments = parser.parse_args()
    miner = gmam.load(arguments.model)
    texts = [document["text"] for document in read_general("general", arguments.split)]
    # One call, so that the texts that the model reads alike are predicted once.
    versions = [edit(text) for text in texts for edit in (str, *EDITS.values())]
    found, step = list(map(requests, miner(versions))), len(EDITS) + 1
    for place, name in enumerate(EDITS, start=1):
        changed = sum(before != after for before, after in zip(found[::step], found[place::step], strict=True))
        print(f"{name}: {changed} of {len(texts)} texts, {changed / len(texts):.1%}")


if __name__ == "__main__":
    main()
