"""How long models take to predict the same texts, in turns, so that the machine's drift falls on all alike.

python benchmarks/model_speed.py cdcp-biaffine general small-onnx:fast
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np

import gmam
from datasets_scripts.corpora import CORPORA, read_corpus
from gmam.cli.quiet import quiet_libraries
from gmam.onnx.folder import WORDS
from gmam.onnx.model import OnnxModel

_WARM_UP_TEXTS = 8
_MATMUL_SIZE = 2048


def load(name: str) -> Any:
    return gmam.load(name.removesuffix(":fast"), precision="fast" if name.endswith(":fast") else "float32")


def matmul_rate() -> float:
    """The operations a second of a large product in float32, at its best."""
    square = np.random.default_rng(0).random((_MATMUL_SIZE, _MATMUL_SIZE), np.float32)
    return 2 * _MATMUL_SIZE**3 / min(seconds_of(lambda: square @ square) for _ in range(10))


def seconds_of(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def linear_operations(folder: Path, miner: Any, texts: Sequence[str]) -> int:
    """Those of the encoder's and the segmenter's linear layers, without padding."""
    import onnx_ir as ir

    products = (node.inputs[1] for node in ir.load(folder / WORDS).graph if node.op_type == "MatMul")
    weights = sum(each.const_value.size for each in products if each and each.const_value is not None)
    return 2 * weights * sum(len(window.input_ids) for text in texts for window in miner.preprocess(text).windows)


def shares_of_time(miner: Any, texts: Sequence[str]) -> str:
    seconds: dict[str, float] = defaultdict(float)

    def timed(name: str, step: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **options: Any) -> Any:
            started = time.perf_counter()
            result = step(*arguments, **options)
            seconds[name] += time.perf_counter() - started
            return result

        return run

    steps = {
        "words and subwords": (miner, "preprocess"),
        "encoder and segmenter": (miner.model, "_score_words"),
        "types and links": (miner.model, "_score_spans"),
        "graph, document and flags": (miner, "postprocess"),
    }
    with ExitStack() as stack:
        for name, (owner, step) in steps.items():
            stack.enter_context(patch.object(owner, step, timed(name, getattr(owner, step))))
        whole = seconds_of(miner, texts)
    shares = [f"{name} {seconds[name] / whole:.0%}" for name in steps]
    return ", ".join([*shares, f"spans and batching {1 - sum(seconds.values()) / whole:.0%}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="+", help="the first is the one to compare with; NAME:fast is with --fast")
    parser.add_argument("--corpus", default="cdcp", choices=CORPORA, help="whose dev texts to predict")
    parser.add_argument("--passes", type=int, default=3)
    arguments = parser.parse_args()
    quiet_libraries()
    texts = [document["text"] for document in read_corpus(arguments.corpus)["dev"]]
    miners = {name: load(name) for name in arguments.models}
    seconds = dict.fromkeys(miners, 0.0)
    for miner in miners.values():
        miner(texts[:_WARM_UP_TEXTS])
    for _ in range(arguments.passes):
        for name, miner in miners.items():
            seconds[name] += seconds_of(miner, texts) / arguments.passes

    print(f"{len(texts)} texts of {np.mean([len(text.split()) for text in texts]):.0f} words on average")
    for name, own in seconds.items():
        print(f"{name}: {own:.2f} s, {seconds[arguments.models[0]] / own:.2f} times as fast")
        if isinstance(miners[name].model, OnnxModel):
            print(f"  its time: {shares_of_time(miners[name], texts)}")
            rate, best = linear_operations(Path(name.removesuffix(":fast")), miners[name], texts) / own, matmul_rate()
            print(f"  {rate / 1e9:.0f} GFLOP/s, or {rate / best:.0%} of this machine's {best / 1e9:.0f} in float32")


if __name__ == "__main__":
    main()
