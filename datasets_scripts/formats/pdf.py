"""The text layer of a PDF, with what was typed into its forms."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from datasets_scripts.extras import require
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.pages.fragments import Page, read_page
from datasets_scripts.pages.prose import running_text
from datasets_scripts.records import Results, reading_as
from datasets_scripts.sources import Source
from processing.documents import MAX_TEXT_LENGTH, InputError, make_document

_MAX_UNMAPPED_SHARE = 0.08


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    with reading_as("a PDF", source.place), closing(_open(source)) as pdf:
        pages = list(_pages(pdf, source.place))
        if pdf.count_attachments():
            notices.count(source.place, "PDFs with files attached inside them, which are left unread")
    text, blank_pages = running_text(pages)
    if not text:
        raise InputError(f"{source.place}: it has no text, and may be a scan. Run it through OCR first.")
    if text.count("\ufffd") > _MAX_UNMAPPED_SHARE * len(text):
        raise InputError(f"{source.place}: its fonts don't say which letters they draw. Run it through OCR first.")
    if "\ufffd" in text:
        notices.count(source.place, "PDFs with signs that their fonts don't name, read as U+FFFD")
    for number in blank_pages:
        notices.count(f"{source.place}, page {number}", "PDF pages with no text, perhaps scanned, left unread")
    yield make_document({"id": source.id, "text": text}, source.place)


def _open(source: Source) -> Any:
    pdfium = require("pypdfium2", "formats")
    with source.open() as stream:
        try:
            return pdfium.PdfDocument(stream.read())  # PDFium seeks, which is slow within a zip.
        except pdfium.PdfiumError as error:
            if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
                raise InputError(f"{source.place}: it is locked with a password. Save a copy without one.") from None
            raise


def _pages(pdf: Any, place: str) -> Iterator[Page]:
    pdfium = require("pypdfium2.raw", "formats")
    pdf.init_forms()
    length = 0
    for index in range(len(pdf)):
        # Fields and typed annotations become text once they are flattened, and the page is loaded again.
        with closing(pdf[index]) as page:
            if pdfium.FPDFPage_GetAnnotCount(page):
                pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
        with closing(pdf[index]) as page:
            yield (content := read_page(page))
        length += sum(len(fragment.text) for fragment in content.fragments)
        if length > MAX_TEXT_LENGTH:
            raise InputError(f"{place}: it is over the limit of {MAX_TEXT_LENGTH:,} characters. Split it up.")
