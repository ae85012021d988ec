"""Tables of recorded runs on the general corpus's test set: in all, by genre, by length and for objections alone.

python benchmarks/general.py general cdcp-biaffine-on-general
python benchmarks/general.py multilingual --by-language
"""

import argparse
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from benchmarks.record import RESULTS
from datasets_scripts.corpora.general import SECOND_PASS, read_general, read_labels
from datasets_scripts.reading import ReadOptions, read_documents
from processing.documents import Document

GENRES = {
    "comments on dockets": ("comment",),
    "petitions": ("petition",),
    "survey answers": ("survey",),
    "essays and forum replies": ("essay", "forum"),
    "organisations' letters": ("letter",),
    "abstracts": ("abstract",),
    "rulings, reviews and e-mails": ("ruling", "review", "email"),
    "cover notes and no argument": ("cover-note", "no-argument"),
}
LENGTHS = {"up to 50 words": range(51), "51 to 200 words": range(51, 201), "over 200 words": range(201, sys.maxsize)}


def parts_of(gold: list[Document]) -> dict[str, list[Document]]:
    return {
        "all": gold,
        "real texts": [each for each in gold if each["meta"]["source"] != "written"],
        "invented texts": [each for each in gold if each["meta"]["source"] == "written"],
        **{name: [each for each in gold if each["meta"]["genre"] in genres] for name, genres in GENRES.items()},
        **{name: [each for each in gold if len(each["text"].split()) in words] for name, words in LENGTHS.items()},
    }


def languages_of(gold: list[Document]) -> dict[str, list[Document]]:
    codes = sorted({each["meta"]["language"] for each in gold})
    return {"all": gold, **{code: [each for each in gold if each["meta"]["language"] == code] for code in codes}}


def score_part(part: list[Document], run: list[Document]) -> dict[str, Any]:
    ids = {document["id"] for document in part}
    return gmam.score(part, [document for document in run if document["id"] in ids])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="runs in benchmarks/results")
    parser.add_argument("--by-language", action="store_true", help="on the multilingual corpus")
    arguments = parser.parse_args()
    runs = {
        name: list(read_documents(RESULTS / f"{name}.jsonl", ReadOptions(require_text=False)))
        for name in arguments.names
    } | {"a second pass of labelling": read_labels(SECOND_PASS)}
    gold = read_general("multilingual" if arguments.by_language else "general", "test")

    print("| component F1 / relation F1 | texts |", " | ".join(runs), "|")
    print("| --- " * (len(runs) + 2) + "|")
    for name, part in (languages_of if arguments.by_language else parts_of)(gold).items():
        scores = [score_part(part, run) for run in runs.values()]
        cells = [f"{score['component_f1']:.1f} / {score['relation_f1']:.1f}" for score in scores]
        print(f"| {name} | {len(part)} |", " | ".join(cells), "|")
    scores = [score_part(gold, run) for run in runs.values()]
    for name, kind, label in (("requests", "component", "policy"), ("objections", "relation", "objection")):
        cells = [f"{score[f'{kind}_labels'][label]['f1']:.1f}" for score in scores]
        print(f"| {name} alone | {len(gold)} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
