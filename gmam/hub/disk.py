"""A failed write as an OSError that names the user's folder, whichever library met it."""

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_UNWRITABLE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        target = Path(error.filename2 or error.filename or folder)  # a failed copy names its source first
        if error.errno in _UNWRITABLE and target.resolve().is_relative_to(folder.resolve()):
            error.filename, error.filename2 = str(folder), None
        raise
    except Exception as error:
        if found := re.search(r"\(os error (\d+)\)", str(error)):  # safetensors and tokenizers
            raise OSError(int(found[1]), os.strerror(int(found[1])), str(folder)) from error
        if re.search(r"inline_container.*(unexpected pos|Writer failed|open file)", str(error)):  # torch gives no cause
            free = shutil.disk_usage(folder).free // 10**6
            raise OSError(errno.EIO, f"A write failed, with {free:,} MB free on the disk", str(folder)) from error
        raise
