"""Find a corpus on this machine, or download it from its publishers."""

import logging
import os
import shutil
import urllib.request
import zipfile
from http.client import HTTPException
from pathlib import Path

from datasets_scripts.corpora.corpus import Corpus
from datasets_scripts.files import atomic_path
from processing.documents import InputError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30


def corpora_folder() -> Path | None:
    folder = os.environ.get("GMAM_CORPORA")
    return Path(folder).expanduser() if folder else None


def find_local(corpus: Corpus) -> Path | None:
    """The archive, or its unpacked folder, in the folder that `GMAM_CORPORA` names."""
    if not (folder := corpora_folder()):
        return None
    archive = folder / corpus.archive_name
    candidates = (archive, archive.with_suffix(""), archive.with_name(corpus.title.lower()))
    return next((path for path in candidates if path.exists()), None)


def download(corpus: Corpus) -> Path:
    """The cached archive, fetched on first use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gmam" / "corpora"
    archive = cache / corpus.archive_name
    if archive.exists():
        return archive
    try:
        with (
            urllib.request.urlopen(corpus.url, timeout=TIMEOUT_SECONDS) as response,
            atomic_path(archive) as partial,
        ):
            logger.info("Downloading %s from %s to %s.", corpus.title, corpus.url, cache)
            with partial.open("wb") as file:
                shutil.copyfileobj(response, file)
            # A sign-in page or a cut connection must not reach the cache.
            zipfile.ZipFile(partial).close()
    except (OSError, HTTPException, zipfile.BadZipFile) as error:
        raise InputError(
            f"cannot download {corpus.title} from {corpus.url} ({getattr(error, 'reason', error)}). "
            f"Fetch {corpus.archive_name} another way, and set GMAM_CORPORA to the folder that holds it."
        ) from None
    return archive
