"""Groups windows of like length, so that little work goes to padding."""

from collections.abc import Iterator, Sequence

BATCH_TOKENS_CPU = 4096


def batches_by_length(lengths: Sequence[int], max_tokens: int, max_padded: int = 0) -> Iterator[list[int]]:
    """Indices into `lengths`, longest first, in batches of at most `max_tokens` with their padding.

    Where padding costs only memory, a larger `max_padded` lets it take a batch up to that.
    """
    batch: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        tokens += lengths[index]
        if batch and (tokens > max_tokens or (len(batch) + 1) * lengths[batch[0]] > max(max_tokens, max_padded)):
            yield batch
            batch, tokens = [], lengths[index]
        batch.append(index)
    if batch:
        yield batch
