"""The job's output, kept hidden until it is whole, so that a stopped job goes on where it was."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from datasets_scripts.files import open_output
from gmam.prediction.journal import lock_output
from processing.documents import InputError

logger = logging.getLogger(__name__)

_JOB = ".gmam-job.json"


@contextmanager
def staged(output: Path, job: dict[str, Any]) -> Iterator[Path]:
    """Yield a folder that becomes `output` if the block succeeds. It has what earlier runs of `job` wrote."""
    target = output.resolve()
    folder = target.with_name(f".{target.name}.parts")
    with lock_output(output):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InputError(f"{output} exists already. Give -o a new or empty folder.")
        if target.is_mount():
            raise InputError(f"{output} is the top of a disk. Give -o a new folder inside it.")
        description = json.dumps(job)
        if folder.exists() and not ((folder / _JOB).is_file() and (folder / _JOB).read_text() == description):
            shutil.rmtree(folder)
        if done := len(list(folder.glob("part-*"))):
            logger.info(f"Resuming, with {done:,} file(s) finished.")
        with open_output(folder / _JOB) as stream:
            stream.write(description)
        try:
            yield folder
        except BaseException:
            if not any(folder.glob("part-*")):
                shutil.rmtree(folder, ignore_errors=True)
            raise
        for draft in list(folder.glob(".gmam-*")):  # the description, and what a killed worker was writing
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
        if target.exists():
            shutil.copymode(target, folder)
            target.rmdir()
        folder.rename(target)
