"""How long models take to predict the same texts, in turns, so that the machine's drift falls on all alike.

python benchmarks/model_speed.py cdcp-biaffine general
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import gmam
from datasets_scripts.corpora import CORPORA, read_corpus
from gmam.cli.quiet import quiet_libraries

_WARM_UP_TEXTS = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", help="the first is the one to compare with")
    parser.add_argument("--corpus", default="cdcp", choices=CORPORA, help="whose dev texts to predict")
    parser.add_argument("--passes", type=int, default=3)
    arguments = parser.parse_args()
    quiet_libraries()
    texts = [document["text"] for document in read_corpus(arguments.corpus)["dev"]]
    miners = {name: gmam.load(name) for name in arguments.models}
    seconds = dict.fromkeys(miners, 0.0)
    for miner in miners.values():
        miner(texts[:_WARM_UP_TEXTS])
    for _ in range(arguments.passes):
        for name, miner in miners.items():
            started = time.perf_counter()
            miner(texts)
            seconds[name] += (time.perf_counter() - started) / arguments.passes
    for name, own in seconds.items():
        print(f"{name}: {own:.1f} s for {len(texts)} texts, {own / seconds[arguments.models[0]]:.2f} times as long")


if __name__ == "__main__":
    main()
