"""Whether prediction streams: time and peak memory for ten times the texts, and for a text ten times as long.

python benchmarks/scaling.py [--model NAME] [--precision fast] [--texts 300]
"""

import argparse
import itertools
import random
import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from benchmarks.measuring import measure
from datasets_scripts.corpora import read_corpus
from gmam.cli.quiet import quiet_libraries

_SENTENCES_IN_A_LONG_TEXT = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--precision", default="float32")
    parser.add_argument("--texts", type=int, default=300, help="in the smaller run")
    arguments = parser.parse_args()
    quiet_libraries()
    sentences = [part["text"] for document in read_corpus("cdcp")["train"] for part in document["components"]]
    rng = random.Random(0)

    def texts(size: int) -> Iterator[str]:  # the number makes each distinct
        return (f"{number}. {' '.join(rng.sample(sentences, size))}" for number in itertools.count())

    pipeline = gmam.load(arguments.model, precision=arguments.precision)
    pipeline(list(itertools.islice(texts(2), 20)))
    runs = [(arguments.texts * factor, 2) for factor in (1, 10)]
    for count, size in runs + [(1, _SENTENCES_IN_A_LONG_TEXT * factor) for factor in (1, 10)]:
        with measure() as result:
            characters = sum(len(found["text"]) for found in pipeline(itertools.islice(texts(size), count)))
        print(f"{count} text(s), {characters} characters: {result.seconds:.1f} s, peak {result.peak_megabytes} MB")


if __name__ == "__main__":
    main()
