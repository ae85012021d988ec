"""Time, peak memory and pointers written, for one stretch of code. Peak memory needs Linux."""

import gc
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

_PROCESS = Path("/proc/self")


@dataclass
class Measurement:
    seconds: float = 0.0
    peak_megabytes: int | None = None


@contextmanager
def measure() -> Iterator[Measurement]:
    result = Measurement()
    gc.collect()
    if _PROCESS.exists():
        (_PROCESS / "clear_refs").write_text("5")  # resets this process's high-water mark
    started = time.perf_counter()
    yield result
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    result.seconds = time.perf_counter() - started
    if _PROCESS.exists():
        result.peak_megabytes = int(re.findall(r"VmHWM:\s*(\d+)", (_PROCESS / "status").read_text())[0]) // 1024


@contextmanager
def written_pointers(model: Any) -> Iterator[dict[tuple[int, ...], list[int]]]:
    """Collects the sequence that a GMAM writes for each window, by its subwords."""
    search, sequences = model.search, {}

    def watched(input_ids: Any, attention_mask: Any, **inputs: Any) -> Any:
        found = search(input_ids, attention_mask, **inputs)
        for ids, mask, (best, _) in zip(input_ids, attention_mask.bool(), found, strict=True):
            sequences[tuple(ids[mask].tolist())] = best.pointers
        return found

    with patch.object(model, "search", watched):
        yield sequences
