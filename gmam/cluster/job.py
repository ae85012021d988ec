"""A job on Ray Data: tasks read the files, and workers that each hold the model predict and write the parts."""

import json
import logging
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from datasets_scripts.options import ReadOptions
from datasets_scripts.writing import write_documents
from gmam.cluster.batches import BatchPredictor
from gmam.cluster.parts import Inputs, read_parts
from gmam.screening.failures import failure_of
from processing.documents import InputError


@dataclass(frozen=True)
class Pool:
    workers: int
    cpus: int  # for each
    gpus: int


@dataclass(frozen=True)
class Worker:
    """Writes each part, whole or not at all, under the part's own name in `folder`."""

    model: str
    options: dict[str, Any]
    folder: Path
    format: str

    @cached_property
    def _predictor(self) -> BatchPredictor:
        return BatchPredictor(self.model, **self.options)

    def __call__(self, part: dict[str, str]) -> dict[str, str]:
        """A mistake comes back as data, since Ray would wrap it in pages of traceback."""
        try:
            outcome = self._write(part)
        except (InputError, OSError) as error:
            outcome = {"error": str(error)}
        return {"outcome": json.dumps(outcome), "notices": part["notices"]}

    def _write(self, part: dict[str, str]) -> dict[str, Any]:
        if not self.folder.is_dir():
            raise InputError(f"A worker can't see {self.folder.parent}. Put the output on a disk that all share.")
        documents, path = json.loads(part["documents"]), self.folder / f"{part['name']}.{self.format}"
        if documents and not path.exists():
            documents = list(self._predictor.predict(documents))
            write_documents(documents, path, self.format)
        return {"count": len(documents), "failures": list(filter(None, map(failure_of, documents)))}


def run_job(inputs: Inputs, options: ReadOptions, rows: int, worker: Worker, pool: Pool) -> Iterator[dict[str, Any]]:
    """For each part as it is finished: its `count`, the messages of its `failures`, and the reader's `notices`."""
    import ray.data
    from ray.data.exceptions import ExecutionTimeoutError
    from ray.exceptions import RayError

    if pool.gpus and not ray.cluster_resources().get("GPU"):
        raise InputError("Ray has no GPU. Leave out --device.")
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", module="ray")  # advice on settings that the user doesn't have
    files = [{"number": number, "name": name} for number, name in enumerate(inputs.names)]
    dataset: Any = ray.data.from_items(files, override_num_blocks=len(files))
    dataset.context.enable_progress_bars = False
    dataset.context.target_max_block_size = 1  # a block for each part, so that all workers share even one file
    dataset = dataset.flat_map(
        read_parts,
        fn_kwargs={"root": inputs.root, "shown": inputs.shown, "options": options, "rows": rows},
        compute=ray.data.TaskPoolStrategy(size=max(1, pool.workers // 16)),
        num_cpus=0,  # reading is light, and must go on when the workers hold every core
    ).map(
        Worker,
        fn_constructor_kwargs=vars(worker),
        compute=ray.data.ActorPoolStrategy(size=pool.workers),
        num_cpus=pool.cpus,
        num_gpus=pool.gpus,
    )
    try:
        for batch in dataset.iter_batches(batch_size=None, prefetch_batches=0):
            for outcome, notices in zip(map(json.loads, batch["outcome"]), batch["notices"], strict=True):
                if "error" in outcome:
                    raise InputError(outcome["error"])
                yield outcome | {"notices": notices}
    except (RayError, ExecutionTimeoutError) as error:
        cause = str(error).strip().splitlines()[-1][:300]
        raise InputError(f"Ray stopped the job ({cause}). What is finished is kept: repeat the command.") from error
