"""The format of a file whose name doesn't tell it: standard input, an unknown extension, or .txt."""

import re

from datasets_scripts import limits
from datasets_scripts.decoding import read_start
from datasets_scripts.options import ReadOptions
from datasets_scripts.sources import Source, open_zip
from datasets_scripts.tables.delimited import is_table

UNREADABLE = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or .csv."),
    **dict.fromkeys((".doc", ".rtf", ".odt", ".pages", ".wpd", ".pptx", ".msg"), "Save it as .docx or .txt."),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".heic"), "Run it through OCR first."),
    **dict.fromkeys((".gz", ".tgz", ".bz2", ".xz", ".tar", ".7z", ".rar"), "Unpack it first."),
    **dict.fromkeys((".eml", ".mbox"), "Save the text of an e-mail as .txt, or read it with --input-format text."),
    ".zip": "It is inside another zip: unpack that first.",
    ".xml": "Convert it to CSV or JSON, or read it with --input-format html.",
}
_JSON = re.compile(r'\{\s*["}]|"\[?\{\\"|\[\s*(?:\{\s*"|"[^\n]*"\s*[,\]]|\]\s*$)')
_JSON_PREAMBLE = re.compile(r"(?:(?:```|//).*\s+)*")  # Such a line is bad JSON, but doesn't make the rest prose.
_HTML = re.compile(r"<!doctype html|<html", re.IGNORECASE)


def sniff_format(source: Source, options: ReadOptions) -> str:
    with source.open() as stream:
        magic = stream.read(5)
        if magic.startswith(b"PK\x03\x04"):
            with open_zip(stream, source.place, limits.MAX_UNPACKED_BYTES) as archive:
                return "docx" if any(name.startswith("word/") for name in archive.namelist()) else "xlsx"
    if magic == b"%PDF-":
        return "pdf"
    if magic == b"PAR1\x15":
        return "parquet"
    start = read_start(source, options.encoding).lstrip()
    if _JSON.match(_JSON_PREAMBLE.sub("", start, count=1)):
        return "jsonl"
    if _HTML.match(start):
        return "html"
    has_columns = options.named_columns and source.suffix != ".txt"
    return "csv" if has_columns or is_table(start) else "text"
