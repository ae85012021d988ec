"""Hold out a dev set, since neither corpus publishes one."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

from processing.documents import Document

DEV_SHARE = 0.15
DEV_SEED = 0


def split_off_dev(
    documents: Sequence[Document], copies: Iterable[Sequence[str]] = ()
) -> tuple[list[Document], list[Document]]:
    """Return train and dev. Each group of ids in `copies` stays on one side."""
    original_of = {id: group[0] for group in copies for id in group}
    groups = [original_of.get(document["id"], document["id"]) for document in documents]
    sizes = Counter(groups)
    room = round(DEV_SHARE * len(documents))
    held_out = set()
    # Unlike a shuffle, a hash depends on neither the Python version nor the order of the files.
    for group in sorted(sizes, key=lambda group: hashlib.sha256(f"{DEV_SEED}:{group}".encode()).digest()):
        if sizes[group] <= room:
            held_out.add(group)
            room -= sizes[group]
    train: list[Document] = []
    dev: list[Document] = []
    for document, group in zip(documents, groups, strict=True):
        (dev if group in held_out else train).append(document)
    return train, dev
