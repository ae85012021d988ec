"""The text layer of a PDF."""

import logging

from datasets_scripts.extras import require
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results, reading_as
from datasets_scripts.sources import Source
from processing.documents import MAX_TEXT_LENGTH, InputError, make_document


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    pypdf = require("pypdf", "formats")
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It warns of every flaw that it reads past.
    pages, length = [], 0
    with source.open() as stream, reading_as("a PDF", source.place):
        reader = pypdf.PdfReader(stream)
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{source.place}: it is locked with a password. Save a copy without one.")
        for page in reader.pages:
            pages.append(page.extract_text().strip())
            length += len(pages[-1])
            if length > MAX_TEXT_LENGTH:
                raise InputError(
                    f"{source.place}: it is over the limit of {MAX_TEXT_LENGTH:,} characters. Split it up."
                )
    if not any(pages):
        raise InputError(f"{source.place}: it has no text, and may be a scan. Run it through OCR first.")
    for number, text in enumerate(pages, 1):
        if not text:
            notices.count(f"{source.place}, page {number}", "PDF pages with no text, perhaps scanned, left unread")
    # A font's broken character map can give half of a surrogate pair.
    text = "\n".join(filter(None, pages)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    yield make_document({"id": source.id, "text": text}, source.place)
