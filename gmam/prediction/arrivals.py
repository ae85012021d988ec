"""Splits a stream where it pauses, so that results never wait for lines that have yet to be sent."""

import queue
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Any

from processing.documents import Document

_WAITING_DOCUMENTS = 1024
_PATIENCE_SECONDS = 0.2


def bursts(documents: Iterable[Document]) -> Iterator[Iterator[Document]]:
    """A burst ends once it has waited a moment in all. So a fast pipe gives long ones, and full batches."""
    arrivals: queue.Queue[Any] = queue.Queue(_WAITING_DOCUMENTS)
    end: list[BaseException] = []

    def read(stdin: object) -> None:
        """Holds `stdin`, or Python would try to close it on exit, and abort as this thread still waits on it."""
        try:
            for document in documents:
                arrivals.put(document)
            arrivals.put(StopIteration())
        except BaseException as error:
            arrivals.put(error)

    def burst() -> Iterator[Document]:
        item, patience = arrivals.get(), _PATIENCE_SECONDS
        while not isinstance(item, BaseException):
            yield item
            start = time.monotonic()
            try:
                item = arrivals.get(timeout=max(patience, 0))
            except queue.Empty:
                return
            patience -= time.monotonic() - start
        end.append(item)

    threading.Thread(target=read, args=[sys.stdin], daemon=True).start()
    while not end:
        yield burst()
    if not isinstance(end[0], StopIteration):
        raise end[0]
