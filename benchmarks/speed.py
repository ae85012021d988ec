"""Each of our paths against the stock way of running the same model with the same search, on CDCP's comments.

python benchmarks/speed.py [--quick] [--json]
"""

import argparse
import json
import math
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

import torch

import gmam
from benchmarks.measuring import measure, written_pointers
from datasets_scripts.corpora import read_corpus
from gmam.cli.quiet import quiet_libraries
from gmam.hardware import is_bfloat16_fast
from gmam.training.batches import EpochBatches
from gmam.training.building import build_model, build_processor, choose_trainable
from gmam.training.frozen_layers import cache_frozen_layers
from gmam.training.recipe import PLAIN_BASE, Recipe, make_recipe
from modeling_gmam import encoding
from modeling_gmam.gmam_tuples import EOS
from processing.documents import Document

RECIPES = Path(__file__).parents[1] / "recipes"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
PASSES = 2
TRAINING_BATCH = 8  # the Trainer's default


def spread(documents: Sequence[Document], count: int) -> list[Document]:
    """`count` documents, evenly spaced by length, so that a sample is like the whole."""
    ordered = sorted(documents, key=lambda document: len(document["text"]))
    return [ordered[int((index + 0.5) * len(ordered) / count)] for index in range(count)]


def stock_encoder() -> AbstractContextManager[Any]:
    """The encoder takes a padded batch whole, as anyone's would."""
    return patch.multiple(encoding, _LIKE_LENGTH=0, _LIKE_LENGTH_IN_TRAINING=0, _ENCODER_TOKENS=math.inf)


def race(ours: Callable[..., Any], stock: Callable[..., Any], sizes: list[int], documents: list[Document]) -> Any:
    """All warm up alike, and then take turns. The stock way counts at the fastest of its batch `sizes`."""
    ways = {0: ours} | {size: partial(stock, size=size) for size in sizes}
    seconds, found = dict.fromkeys(ways, 0.0), {}
    for way in ways.values():
        way(documents[:2])
    for _ in range(PASSES):
        for size, way in ways.items():
            with measure() as result:
                found[size] = way(documents)
            seconds[size] += result.seconds / PASSES
    best = min(sizes, key=seconds.__getitem__)
    ours_rate, stock_rate = (round(len(documents) / seconds[size], 2) for size in (0, best))
    row: dict[str, Any] = {"ours": ours_rate, "stock": stock_rate}
    row |= {"ratio": round(seconds[best] / seconds[0], 2), "stock_batch": best}
    if found[0]:
        row["same"] = f"{sum(found[best][text] == own for text, own in found[0].items())} of {len(found[0])}"
    print(row, file=sys.stderr)
    return row


def race_gmam(pipeline: Any, documents: list[Document], beams: int, sizes: list[int]) -> Any:
    def ours(documents: list[Document]) -> Any:
        with written_pointers(pipeline.model) as written:
            pipeline(documents, num_beams=beams)
        return written

    def stock(documents: list[Document], size: int) -> Any:
        windows = [window for document in documents for window in pipeline.processor.encode({"text": document["text"]})]
        windows.sort(key=lambda window: -len(window.input_ids))
        written = {}
        for batch in (windows[start : start + size] for start in range(0, len(windows), size)):
            with stock_encoder(), torch.inference_mode():
                rows = pipeline.model.generate(**_to_device(pipeline.processor.collate(batch)), num_beams=beams)
            for window, row in zip(batch, rows.tolist(), strict=True):
                written[tuple(window.input_ids)] = row[1 : row.index(EOS, 1) + 1]
        return written

    return race(ours, stock, sizes, documents)


def race_parser(pipeline: Any, documents: list[Document]) -> Any:
    def ours(documents: list[Document], size: int | None = None) -> Any:
        return {
            found["text"]: [part | {"score": None} for part in (*found["components"], *found["relations"])]
            for found in pipeline(documents, batch_size=size)
        }

    def stock(documents: list[Document], size: int) -> Any:
        with stock_encoder():
            return ours(documents, size)

    return race(ours, stock, [1, 4, 16], documents)


def race_training(recipe: Recipe, documents: list[Document]) -> Any:
    """Both train the same weights in the same precision. A pass is an epoch, and our first fills the cache."""
    bfloat16, processor = is_bfloat16_fast(DEVICE), build_processor(recipe, documents)

    def build() -> tuple[Any, Any, Callable[..., None]]:
        parser = build_model(recipe, processor)
        model, frozen = choose_trainable(parser, recipe, bfloat16=bfloat16)
        weights = [weight for weight in model.to(DEVICE).train().parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, lr=1e-5, fused=True)

        def epoch(documents: list[Document], size: int = 0) -> None:
            tokens = None if size else recipe.batch_tokens
            batches = EpochBatches(documents, processor, batch_tokens=tokens, batch_size=size)
            for index in range(len(batches)):
                with stock_encoder() if size else nullcontext(), torch.autocast(DEVICE, torch.bfloat16, bfloat16):
                    loss = model(**_to_device(batches[index])).loss
                loss.backward()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimizer.step()
                optimizer.zero_grad()

        return parser.text_encoder, frozen, epoch

    (encoder, frozen, ours), (_, _, stock) = build(), build()
    with cache_frozen_layers(encoder, frozen, every_layer=False):
        return race(ours, stock, [TRAINING_BATCH], documents)


def run(to_predict: int, to_train: int) -> dict[str, Any]:
    corpus = read_corpus("cdcp")
    test, train = spread(corpus["test"], to_predict), spread(corpus["train"], to_train)
    paths = {
        "predict_parser": race_parser(gmam.load("general"), test),
        "predict": race_gmam(pipeline := gmam.load("cdcp-gmam"), test, beams=1, sizes=[4, 8]),
        "predict_exact": race_gmam(pipeline, test, beams=4, sizes=[4]),
        "train_parser": race_training(Recipe(base_model=PLAIN_BASE), train),
        "train": race_training(make_recipe(RECIPES / "cdcp-gmam.yaml"), train),
    }
    return {f"{name}_ratio": row["ratio"] for name, row in paths.items()} | {
        "hardware": torch.cuda.get_device_name() if DEVICE == "cuda" else torch.cpu.get_capabilities()["cpu_name"],
        "threads": torch.get_num_threads(),
        "paths": paths,
    }


def _to_device(batch: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: tensor.to(DEVICE) for name, tensor in batch.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="16 comments to predict and 24 to train on")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    quiet_libraries()
    print(json.dumps(run(16, 24) if arguments.quick else run(150, 256), indent=None if arguments.json else 2))


if __name__ == "__main__":
    main()
