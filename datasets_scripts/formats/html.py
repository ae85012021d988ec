"""The visible text of a web page. The `html` writer belongs to `gmam.report`."""

import re
from html.parser import HTMLParser

from datasets_scripts import limits
from datasets_scripts.decoding import read_text
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results
from datasets_scripts.sources import Source
from processing.documents import make_document

_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "nav"}
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "td", "th", "table", "ul", "ol", "blockquote", "pre", "hr"),
    *("section", "article", "header", "footer", "main", "aside", "figcaption", "address"),
    *("h1", "h2", "h3", "h4", "h5", "h6"),
}


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    page = _VisibleText()
    page.feed(read_text(source, options.encoding, limits.MAX_MARKUP_LENGTH))
    page.close()
    lines = (" ".join(line.split()) for line in "".join(page.parts).split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    yield make_document({"id": source.id, "text": text}, source.place)


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._unseen_depth = 0
        self._keeps_lines = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._unseen_depth += tag in _UNSEEN
        self._keeps_lines |= tag == "pre"
        self.parts.append("\n\n" if tag in _BLOCKS else "\n" if tag == "br" else "")

    def handle_endtag(self, tag: str) -> None:
        self._unseen_depth = max(0, self._unseen_depth - (tag in _UNSEEN))
        self._keeps_lines &= tag != "pre"
        self.parts.append("\n\n" if tag in _BLOCKS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen_depth:
            self.parts.append(data if self._keeps_lines else data.replace("\n", " "))
