"""Records a run's test predictions in benchmarks/results/NAME.jsonl, and prints their scores.

python benchmarks/record.py cdcp-gmam                    # a starter; its run.json gets the scores too
python benchmarks/record.py cdcp-biaffine-given --model cdcp-biaffine --given-spans
python benchmarks/record.py general-on-aae --model general --corpus aae
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from benchmarks.reproduce import score_record, without_text
from datasets_scripts.corpora import read_corpus
from gmam.hub.records import RUN_FILE
from gmam.hub.starters import STARTERS_FOLDER, starter_names

RESULTS = Path(__file__).with_name("results")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("name", help="the run, named as its recipe is")
    parser.add_argument("--corpus", help="by default, the one that the name begins with")
    parser.add_argument("--model", help="by default, the starter of that name")
    parser.add_argument("--given-spans", action="store_true")
    arguments = parser.parse_args()
    model, given = arguments.model or arguments.name, arguments.given_spans

    corpus = arguments.corpus or arguments.name.split("-")[0]
    gold, record = read_corpus(corpus)["test"], RESULTS / f"{arguments.name}.jsonl"
    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch) / "test.jsonl", Path(scratch) / "predicted.jsonl"
        gmam.write_documents(gold, source)
        command = [sys.executable, "-m", "gmam", "predict", str(source), "--model", model, "-o", str(output)]
        subprocess.run(command + ["--given-spans"] * given, check=True)
        gmam.write_documents(without_text(gmam.read_documents(output)), record)

    found = score_record(gold, record, given_spans=given)
    scores = {key: round(value, 2) for key, value in found.items() if "_" in key and isinstance(value, float)}
    print(json.dumps(scores))
    if model in starter_names() and not arguments.corpus:
        path = STARTERS_FOLDER / model / RUN_FILE
        run = json.loads(path.read_text(encoding="utf-8"))
        run["scores"]["test_given_spans" if given else "test"] = scores
        path.write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
