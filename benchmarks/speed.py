"""Our prediction and training paths against plain transformers, in turn, in one process, on the same CDCP comments.

python benchmarks/speed.py [--quick] [--json]
"""

import argparse
import json
import math
import random
import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1]))

import torch

import gmam
from benchmarks.measuring import Measurement, matmul_rate, measure, written_pointers
from datasets_scripts.corpora import read_corpus
from gmam.cli.quiet import quiet_libraries
from gmam.hardware import is_bfloat16_fast
from gmam.training.batches import EpochBatches
from gmam.training.building import build_model, build_processor, choose_trainable
from gmam.training.frozen_layers import cache_frozen_layers
from gmam.training.recipe import Recipe, make_recipe
from modeling_gmam.gmam_tuples import EOS
from processing.documents import Document

RECIPES = Path(__file__).parents[1] / "recipes"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BEAMS = 4
QUICK_TEXTS = 24
PASSES = 3


def spread(documents: Sequence[Document], count: int) -> list[Document]:
    """`count` documents, evenly spaced by length, so that a sample is like the whole."""
    ordered = sorted(documents, key=lambda document: len(document["text"]))
    return [ordered[int((index + 0.5) * len(ordered) / count)] for index in range(count)]


def stock_encoder() -> AbstractContextManager[Any]:
    """Has GMAM run BART's encoder on the padded batch, as anyone's would."""
    return patch(
        "modeling_gmam.gmam_model.last_hidden_state",
        lambda encoder, ids, mask: encoder(input_ids=ids, attention_mask=mask).last_hidden_state,
    )


def time_generate(
    pipeline: Any, texts: list[str], batch_size: int, seconds: float
) -> tuple[Measurement, list[list[int]]]:
    """Gives up after `seconds`."""
    sequences, deadline = [], time.perf_counter() + seconds
    with stock_encoder(), measure(pipeline.model) as result:
        windows = [window for text in texts for window in pipeline.processor.encode({"text": text})]
        windows.sort(key=lambda window: -len(window.input_ids))
        for start in range(0, len(windows), batch_size):
            if (left := deadline - time.perf_counter()) > 0:
                batch = _to_device(pipeline.processor.collate(windows[start : start + batch_size]))
                sequences += pipeline.model.generate(**batch, num_beams=BEAMS, use_cache=True, max_time=left).tolist()
    return result, sequences


def fastest_generate(pipeline: Any, texts: list[str]) -> tuple[int, Measurement, list[list[int]]]:
    """Tries batches of 1 and 4. Then it doubles them while that pays, or else tries 2."""
    best = 1, *time_generate(pipeline, texts, 1, math.inf)
    sizes = [4]
    for size in sizes:
        result, sequences = time_generate(pipeline, texts, size, best[1].seconds)
        if result.seconds < best[1].seconds:
            best = size, result, sequences
            sizes += [2 * size] if 4 <= size < len(texts) else []
        elif size == 4:
            sizes.append(2)
    return best


def time_pipeline(pipeline: Any, texts: list[str], **options: Any) -> Measurement:
    """The mean of several passes, since one is over too soon to time on a shared machine. Each has a fresh cache."""
    pipeline("One call first. It warms the kernels up.", **options)
    with measure(pipeline.model) as total:
        for _ in range(PASSES):
            pipeline(texts, **options)
    return Measurement(total.seconds / PASSES, total.peak_megabytes, total.operations // PASSES)


def time_training(recipe: Recipe, documents: list[Document], *, plain: bool) -> Measurement:
    """An epoch. With frozen layers the first costs more, so it counts once among the recipe's epochs."""
    bfloat16 = not plain and is_bfloat16_fast(DEVICE)
    processor = build_processor(recipe, documents)
    parser = build_model(recipe, processor)
    model, frozen = choose_trainable(parser, recipe, bfloat16=bfloat16)
    model.to(DEVICE).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=1e-5, fused=True)
    batches = EpochBatches(
        documents, processor, batch_tokens=recipe.batch_tokens, batch_size=32, trimmings=recipe.trimmings
    )
    epochs = []
    with (
        stock_encoder() if plain else nullcontext(),
        cache_frozen_layers(parser.text_encoder, frozen, every_layer=False),
    ):
        for epoch in range(2 if frozen else 1):
            with measure(model) as result:
                batches.start_epoch(epoch)
                for index in range(len(batches)):
                    with torch.autocast(DEVICE, torch.bfloat16, enabled=bfloat16):
                        loss = model(**_to_device(batches[index])).loss
                    loss.backward()
                    torch.nn.utils.clip_grad_norm_(weights, 1.0)
                    optimizer.step()
                    optimizer.zero_grad()
            epochs.append(result)
    first, later, share = epochs[0], epochs[-1], 1 / recipe.training["num_train_epochs"]
    return Measurement(
        share * first.seconds + (1 - share) * later.seconds,
        later.peak_megabytes,
        round(share * first.operations + (1 - share) * later.operations),
    )


def run(quick: bool) -> dict[str, Any]:
    corpus = read_corpus("cdcp")
    texts = [document["text"] for document in spread(corpus["test"], QUICK_TEXTS if quick else 150)]
    comments = spread(corpus["train"], 32 if quick else 256)
    random.Random(0).shuffle(comments)
    peak, paths = matmul_rate(DEVICE), {}

    def record(name: str, result: Measurement, count: int) -> float:
        paths[name] = {
            "comments_per_second": round(count / result.seconds, 2),
            "peak_megabytes": result.peak_megabytes,
            "share_of_matmul_rate": round(result.operations / result.seconds / peak, 2),
        }
        print(name, paths[name], file=sys.stderr)
        return count / result.seconds

    pipeline = gmam.load("cdcp-gmam")
    batch_size, result, expected = fastest_generate(pipeline, texts)
    baseline = record(f"generate(), beam 4, batch {batch_size}", result, len(texts))
    with written_pointers(pipeline.model) as found:
        exact = record("cdcp-gmam, beam 4", time_pipeline(pipeline, texts, num_beams=BEAMS), len(texts))
    same = sum(theirs[1 : theirs.index(EOS, 1) + 1] in found for theirs in expected)
    rates = {}
    for model in ("cdcp-gmam", "cdcp-biaffine"):
        for precision in ("float32", "bfloat16", "fast") if is_bfloat16_fast(DEVICE) else ("float32", "fast"):
            del pipeline
            pipeline = gmam.load(model, precision=precision)
            rates[model, precision] = record(f"{model}, {precision}", time_pipeline(pipeline, texts), len(texts))
    del pipeline

    starter, paper = (make_recipe(RECIPES / f"{name}.yaml") for name in ("cdcp-gmam", "cdcp-gmam-paper"))
    plain = record("training, the paper's way", time_training(paper, comments, plain=True), len(comments))
    lora = record("training, cdcp-gmam", time_training(starter, comments, plain=False), len(comments))
    by_length = paper.updated({"batch_tokens": starter.batch_tokens})
    full = record("training, full, our way", time_training(by_length, comments, plain=False), len(comments))
    return {
        "predict_exact_ratio": round(exact / baseline, 2),
        "predict_ratio": round(rates["cdcp-gmam", "float32"] / baseline, 2),
        "fastest_ratio": round(rates["cdcp-biaffine", "fast"] / baseline, 2),
        "train_ratio": round(lora / plain, 2),
        "full_fine_tuning_ratio": round(full / plain, 2),
        "same_tuples": f"{same} of {len(expected)}",
        "matmul_gflops": round(peak / 1e9),
        "hardware": torch.cuda.get_device_name() if DEVICE == "cuda" else torch.cpu.get_capabilities()["cpu_name"],
        "threads": torch.get_num_threads(),
        "paths": paths,
    }


def save_workload(path: Path) -> None:
    """The quick run's subword ids, and the steps that four beams write for each, for timing another GMAM."""
    pipeline = gmam.load("cdcp-gmam")
    documents = spread(read_corpus("cdcp")["test"], QUICK_TEXTS)
    windows = [window for document in documents for window in pipeline.processor.encode({"text": document["text"]})]
    found = pipeline.model.search(**_to_device(pipeline.processor.collate(windows)), num_beams=BEAMS)
    workload = [(window.input_ids, len(best.pointers)) for window, (best, _) in zip(windows, found, strict=True)]
    path.write_text(json.dumps(workload), encoding="utf-8")


def _to_device(batch: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name: tensor.to(DEVICE) for name, tensor in batch.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="24 comments to predict and 32 to train on")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--workload", type=Path, help="only write the input of pie_modules_speed.py here")
    arguments = parser.parse_args()
    quiet_libraries()
    if arguments.workload:
        save_workload(arguments.workload)
        return
    results = run(arguments.quick)
    lines = (f"{name}: {value}" for name, value in results.items() if name != "paths")
    print(json.dumps(results) if arguments.json else "\n".join(lines))


if __name__ == "__main__":
    main()
