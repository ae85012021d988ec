"""Gathers the texts of concurrent requests into batches, for the one thread that runs the model."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from gmam.serving.payload import Payload
from processing.documents import Document, InputError

# About 32 comments. A larger batch is no faster on a CPU, and whoever comes next waits for it.
_BATCH_CHARACTERS = 20_000
_LEAST_CHARACTERS = 100  # what a shorter text counts for


@dataclass(eq=False)
class _Job:
    parameters: dict[str, Any]
    waiting: deque[tuple[str, Any]]
    answer: asyncio.Future[list[Document]]
    documents: list[Document] = field(default_factory=list)


_Batch = list[tuple[_Job, str, Any]]  # each text, with its request and its place there


class Batcher:
    """A batch is whatever waits when the model comes free, so a lone request starts at once."""

    def __init__(self, predictor: Any) -> None:
        self._predictor = predictor
        self._thread = ThreadPoolExecutor(1, "gmam-model")
        self._jobs: deque[_Job] = deque()
        self._runner: asyncio.Task[None] | None = None

    def submit(self, payload: Payload) -> asyncio.Future[list[Document]]:
        """Cancelling the future drops the texts that have yet to start."""
        job = _Job(payload.parameters, deque(payload.items.items()), asyncio.get_running_loop().create_future())
        if not job.waiting:
            job.answer.set_result([])
            return job.answer
        job.answer.add_done_callback(lambda _: job in self._jobs and self._jobs.remove(job))  # type: ignore[func-returns-value]
        self._jobs.append(job)
        if not self._runner or self._runner.done():
            self._runner = asyncio.create_task(self._run())
        return job.answer

    async def _run(self) -> None:
        while batch := self._take_batch():
            results = await asyncio.wrap_future(self._thread.submit(self._predict, batch))
            for (job, _, _), result in zip(batch, results, strict=True):
                if job.answer.done():
                    continue
                if isinstance(result, Exception):
                    job.answer.set_exception(result)
                else:
                    job.documents.append(result)
            for job, _, _ in batch:
                if not (job.waiting or job.answer.done()):
                    job.answer.set_result(job.documents)

    def _take_batch(self) -> _Batch:
        """Requests with the first one's parameters give a text each in turn, so a long list holds nobody up."""
        jobs = [job for job in self._jobs if not job.answer.done()]
        turns = deque(job for job in jobs if job.parameters == jobs[0].parameters)
        batch: _Batch = []
        size = 0
        while turns and size < _BATCH_CHARACTERS:
            job = turns.popleft()
            place, item = job.waiting.popleft()
            batch.append((job, place, item))
            size += max(len(item if isinstance(item, str) else str(item.get("text"))), _LEAST_CHARACTERS)
            self._jobs.remove(job)
            if job.waiting:
                turns.append(job)
                self._jobs.append(job)
        return batch

    def _predict(self, batch: _Batch) -> list[Document | Exception]:
        """A batch that fails is halved until the text at fault is alone, so that it costs only its own request."""
        job, place, _ = batch[0]
        try:
            return list(self._predictor.stream([item for _, _, item in batch], **job.parameters))
        except Exception as error:
            if len(batch) == 1:
                is_mistake = isinstance(error, InputError)
                return [InputError(f"{place}: {str(error).removeprefix('input 0: ')}") if is_mistake else error]
        return self._predict(batch[: len(batch) // 2]) + self._predict(batch[len(batch) // 2 :])
