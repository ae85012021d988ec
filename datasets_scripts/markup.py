"""Formats that would pass for plain text or a table, but whose markup is no prose."""

import re

from datasets_scripts.sources import Source
from processing.documents import InputError

_START_BYTES = 8192
_EXPORT_AGAIN = "Export the project as brat, or as plain text."
_HTML_NAMES = "html|head|body|meta|title|style|div|p|span|table|[ou]l|h[1-6]|article|section|blockquote|font|br|[abiu]"
_SIGNATURES = [
    (r"<.*uima/cas\.ecore", f"UIMA XMI, as INCEpTION and WebAnno write. {_EXPORT_AGAIN}"),
    (r'\{\s*"(?:%TYPES|%FEATURE_STRUCTURES|%HEADER|_context|_views)"', f"UIMA JSON. {_EXPORT_AGAIN}"),
    (r"#FORMAT=WebAnno", f"WebAnno TSV. {_EXPORT_AGAIN}"),
    (
        r"(?:#.*?\n\s*+)*+(?:-DOCSTART-|1(?:\t[^\t\n]+){9}\n|(?:(?:\S++[ \t])+(?-i:O|[BI]-[A-Za-z]\S*)[\r\n]+){5})",
        "CoNLL, with a word a line. Convert it to brat or to plain text.",
    ),
    (
        rf"(?!.*<(?:!doctype )?html)(?:<\?xml|<(?!(?:{_HTML_NAMES})[\s/>])[\w:.-]++(?:\s[^<>]*)?>\s*<\w.*</)",
        "XML. Convert it to CSV or JSON, or read its words with --input-format html.",
    ),
    (r"\{\\rtf", "RTF. Save it as .docx or .txt."),
    (
        r"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*+)*?MIME-Version:",
        "an e-mail or a web archive, still encoded. Save it as .txt or PDF.",
    ),
]


def refuse_markup(source: Source) -> None:
    with source.open() as stream:
        # The signatures are ASCII, so this finds them in UTF-16 too.
        start = stream.read(_START_BYTES).decode("ascii", "ignore").replace("\0", "").lstrip()
    for signature, advice in _SIGNATURES:
        if re.match(signature, start, re.DOTALL | re.IGNORECASE):
            raise InputError(f"{source.place}: it is {advice}")
