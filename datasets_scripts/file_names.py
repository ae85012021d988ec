"""A file's name for each document, in formats that make a folder."""

import logging
import re
from collections.abc import Iterable, Iterator

from datasets_scripts.notices import Notices
from processing.documents import Document

logger = logging.getLogger(__name__)

_MAX_BYTES = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^(?:[.~]|__MACOSX|(?=(?:con|nul|prn|aux|com\d|lpt\d)$))', re.I)


def name_files(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    """Pair each document with its id, changed only as far as a distinct name on any system demands."""
    notices = Notices(logger)
    taken: set[str] = set()
    for number, document in enumerate(documents, 1):
        id = document.get("id") or str(number)
        name = _UNSAFE.sub("_", id).encode(errors="replace")[:_MAX_BYTES].decode(errors="ignore")
        while name.casefold() in taken:
            name += f"-{number}"
        taken.add(name.casefold())
        if name != id:
            notices.count(f"{id!r}, now {name!r}", "Ids changed to suit a file's name")
        yield name, document
    notices.report()
