"""The body of a Word document, with its tables, text boxes and notes, and with tracked changes accepted."""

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
        document = docx.Document(stream)
        body = document.element.body
        paragraphs = body.xpath(_PARAGRAPHS)
        for relationship in document.part.rels.values():
            if relationship.reltype.endswith(("/footnotes", "/endnotes")):
                paragraphs += docx.oxml.parse_xml(relationship.target_part.blob).iter(docx.oxml.ns.qn("w:p"))
        text = "\n\n".join(filter(str.strip, map(_text, paragraphs)))
    if not text and body.xpath(".//w:drawing | .//w:pict"):
        raise InputError(f"{source.place}: it has only pictures, and may be a scan. Run it through OCR first.")
    if body.xpath(".//w:altChunk"):
        raise InputError(f"{source.place}: its text is an embedded page. Open it in Word, and save it again.")
    yield make_document({"id": source.id, "text": text}, source.place)


def _text(paragraph: Any) -> str:
    runs = paragraph.xpath(_RUNS)
    return "".join(run.text for run in runs if next(run.iterancestors(paragraph.tag)) is paragraph)
