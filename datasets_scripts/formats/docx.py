"""The body of a Word document, with its tables and text boxes, and with tracked changes accepted."""

from typing import Any

from datasets_scripts import limits
from datasets_scripts.extras import require
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results, reading_as
from datasets_scripts.sources import Source, open_zip
from processing.documents import InputError, make_document

# Word stores each text box twice, the second time as a fallback.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    docx = require("docx", "formats")
    with source.open() as stream, reading_as("a Word document", source.place):
        open_zip(stream, source.place, limits.MAX_UNPACKED_DOCX_BYTES).close()
        body = docx.Document(stream).element.body
        text = "\n\n".join(filter(str.strip, map(_text, body.xpath(_PARAGRAPHS))))
    if not text and body.xpath(".//w:drawing"):
        raise InputError(f"{source.place}: it has only pictures, and may be a scan. Run it through OCR first.")
    if body.xpath(".//w:footnoteReference | .//w:endnoteReference"):
        notices.count(source.place, "Word documents whose footnotes are left unread")
    yield make_document({"id": source.id, "text": text}, source.place)


def _text(paragraph: Any) -> str:
    runs = paragraph.xpath(_RUNS)
    return "".join(run.text for run in runs if next(run.iterancestors(paragraph.tag)) is paragraph)
