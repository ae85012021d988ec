"""`gmam ray`: a folder of rows in and a folder of documents out, over Ray's workers."""

import argparse
import logging
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from datasets_scripts.extras import require
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from gmam.cli.models import add_model_arguments, model_options, positive
from gmam.cluster.connection import connect
from gmam.cluster.job import Pool, Worker, run_job
from gmam.cluster.parts import find_inputs, replay
from gmam.cluster.staging import staged
from gmam.guard import guard_inputs
from gmam.hub.starters import DEFAULT_STARTER, find_model
from gmam.prediction.journal import digest_model
from processing.documents import InputError

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", type=Path, metavar="INPUT", help="a folder of Parquet, JSON Lines or CSV, or one such file")
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add("--format", choices=["parquet", "jsonl"], help="default: parquet if the input is, and else jsonl")
    add("--rows-per-file", type=positive, default=500, metavar="N", help="a worker's task (default: %(default)s)")
    add("--text-column", action="append", default=[], metavar="C", help="as in `gmam predict`; may be repeated")
    add("--id-column", metavar="C", help="as in `gmam predict`")
    add("--encoding", help="such as cp1251 (default: told from the bytes)")
    add = parser.add_argument_group("Ray").add_argument
    add("--address", metavar="A", help="a cluster to join, such as auto (default: start Ray on this machine alone)")
    add("--workers", type=positive, default=2, metavar="N", help="copies of the model (default: %(default)s)")
    add(
        "--worker-cpus",
        type=positive,
        metavar="N",
        help="cores for each (default: this machine's, shared out; on a cluster, 1)",
    )
    add_model_arguments(parser, device_help="cuda gives each worker a GPU (default: cpu)")


def run(arguments: argparse.Namespace) -> int:
    """A bad row is reported, gives a document flagged `failed`, and makes the exit status 1."""
    require("ray", "ray")
    notices = Notices(logger)
    inputs = find_inputs(arguments.input, notices)
    guard_inputs(arguments.output, [str(arguments.input)])
    name = arguments.model or DEFAULT_STARTER
    model = find_model(name)
    options = model_options(arguments)
    reading = ReadOptions(
        text_columns=arguments.text_column, id_column=arguments.id_column, encoding=arguments.encoding
    )
    format = arguments.format or ("parquet" if inputs.names[0].lower().endswith(".parquet") else "jsonl")
    device = arguments.device or "cpu"
    cpus = arguments.worker_cpus or (1 if arguments.address else max(1, _core_count() // arguments.workers))
    pool = Pool(arguments.workers, cpus, gpus=int(device.startswith("cuda")))
    job = {
        "input": [str(inputs.root), *(_describe(inputs.root, each) for each in inputs.names)],
        "model": digest_model(model),
        "options": [options, vars(reading), format, arguments.rows_per_file],
    }
    name = str(model.resolve()) if Path(name).is_dir() else name  # each machine finds a starter or a repository itself

    with staged(arguments.output, job) as folder, connect(arguments.address, pool.workers * cpus):
        worker = Worker(name, options | {"device": device}, folder, format)
        count, failures = _follow(run_job(inputs, reading, arguments.rows_per_file, worker, pool), notices)
        if failures and failures == count:
            shutil.rmtree(folder)
            raise InputError("No row could be read, so nothing was written.")
    logger.info(
        f"Wrote {count:,} documents to {arguments.output}" + (f", {failures:,} of them failed." if failures else ".")
    )
    return int(failures > 0)


def _follow(parts: Iterable[dict[str, Any]], notices: Notices) -> tuple[int, int]:
    """Returns how many documents there were, and how many of them failed."""
    count = failures = 0
    with tqdm(desc="Predicting", unit="text", smoothing=0, disable=None) as progress:
        for part in parts:
            replay(part["notices"], notices)
            for message in part["failures"]:
                logger.error(f"gmam: {message}")
            count, failures = count + part["count"], failures + len(part["failures"])
            progress.update(part["count"])
    notices.report()
    return count, failures


def _describe(root: Path, name: str) -> tuple[str, int, int]:
    status = (root / name).stat()
    return name, status.st_size, status.st_mtime_ns


def _core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
