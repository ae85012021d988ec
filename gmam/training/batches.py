"""Each epoch's batches, as a function of the seed and the epoch alone, so that a resumed run sees the same."""

import math
import random
from collections.abc import Sequence

from torch import Tensor
from torch.utils.data import Dataset

from gmam.training.slips import retype
from gmam.training.trimmings import dress
from processing.documents import Document, InputError
from processing.processor import ArgumentMiningProcessor
from processing.windows import Window

_LENGTH_NOISE = 0.05  # varies a text's batch-mates from epoch to epoch


class EpochBatches(Dataset[dict[str, Tensor]]):
    """Items are whole batches: about `batch_tokens` subwords of like length, or else `batch_size` shuffled windows.

    Each epoch, a share `trimmings` of the documents is dressed in letterheads, greetings and the like, and a share
    `slips` is retyped carelessly.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        processor: ArgumentMiningProcessor,
        *,
        batch_tokens: int | None,
        batch_size: int,
        processes: int = 1,
        trimmings: float = 0.0,
        slips: float = 0.0,
        seed: int = 0,
    ) -> None:
        if trimmings and processor.unit != "document":
            raise InputError("Trimmings break paragraphs, which would cut links under this unit: set trimmings to 0.")
        self.documents, self.processor = documents, processor
        self.by_length, self.trimmings, self.slips, self.seed = batch_tokens is not None, trimmings, slips, seed
        self.windows = [processor.encode_gold(document)[0] for document in documents]
        lengths = [len(window.input_ids) for windows in self.windows for window in windows]
        if len(lengths) < processes:
            raise InputError(f"The training data has {len(lengths)} texts with words in them, which is too few.")
        count = sum(lengths) / batch_tokens if batch_tokens else len(lengths) / batch_size
        self.count = min(math.ceil(count / processes), len(lengths) // processes) * processes
        self.start_epoch(0)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> dict[str, Tensor]:
        return self.processor.collate(self.batches[index], labels=True)

    def start_epoch(self, epoch: int) -> None:
        rng = random.Random(f"{self.seed}/{epoch}")
        windows: list[Window] = []
        for document, plain in zip(self.documents, self.windows, strict=True):
            varied = dress(document, rng) if rng.random() < self.trimmings else document
            if self.slips and rng.random() < self.slips:
                varied = retype(varied, rng)
            own = plain if varied is document else self.processor.encode_gold(varied)[0]
            windows += own if len(own) >= len(plain) else plain
        rng.shuffle(windows)
        if self.by_length:
            windows.sort(key=lambda window: -len(window.input_ids) * rng.gauss(1, _LENGTH_NOISE))
        self.batches = _split_evenly(windows, [len(w.input_ids) if self.by_length else 1 for w in windows], self.count)
        rng.shuffle(self.batches)


def _split_evenly(windows: list[Window], sizes: list[int], count: int) -> list[list[Window]]:
    """Exactly `count` runs, none empty, of about equal size: the schedule needs every epoch equally long."""
    batches: list[list[Window]] = [[]]
    left, filled = sum(sizes), 0
    for index, (window, size) in enumerate(zip(windows, sizes, strict=True)):
        unopened = count - len(batches)
        is_full = filled + size / 2 > (left + filled) / (unopened + 1)
        if batches[-1] and unopened and (is_full or len(windows) - index == unopened):
            batches.append([])
            filled = 0
        batches[-1].append(window)
        left, filled = left - size, filled + size
    return batches
