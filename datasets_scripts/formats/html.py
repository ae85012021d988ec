"""The visible text of a web page. The `html` writer belongs to `gmam.report`."""

import re
from collections.abc import Iterator
from itertools import accumulate

import webencodings
from selectolax.lexbor import LexborHTMLParser, LexborNode

from datasets_scripts import limits
from datasets_scripts.decoding import read_text
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results
from datasets_scripts.sources import Source
from processing.documents import InputError, make_document

_UNSEEN = ["script", "style", "title", "template", "noscript", "svg", "nav", "iframe", "noembed", "noframes"]
_BLOCKS = {
    *("p", "div", "li", "dt", "dd", "tr", "td", "th", "table", "caption", "ul", "ol", "blockquote", "pre", "hr"),
    *("section", "article", "header", "footer", "main", "aside", "figcaption", "address", "center"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "summary", "legend", "form", "textarea", "option", "button"),
}
_DECLARATION = re.compile(rb"""<meta\s[^<>]{0,200}charset\s*=[\s"']*(?!utf-16)([\w-]+)""", re.IGNORECASE)
_ASCII = bytes(range(128))
_CONTAINER = re.compile(r"<(/?)(?:div|nav|section|article|aside|main|blockquote|center|[oud]l)\b", re.IGNORECASE)


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    markup = None if options.encoding else _decode_as_declared(source)
    page = parse(markup or read_text(source, options.encoding, limits.MAX_MARKUP_LENGTH), source.place)
    shows_more = page.css_first("script, img, iframe, frame") is not None
    lines = (" ".join(line.split()) for line in "".join(_visible_pieces(page)).split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    if not text and shows_more:
        raise InputError(f"{source.place}: it has only scripts, frames or pictures. Print it to PDF from a browser.")
    yield make_document({"id": source.id, "text": text}, source.place)


def parse(markup: str, place: str) -> LexborHTMLParser:
    # The standard has a parser look through all the open blocks at each new one.
    depths = accumulate(-1 if tag[1] else 1 for tag in _CONTAINER.finditer(markup))
    if max(depths, default=0) > limits.MAX_HTML_DEPTH:
        raise InputError(f"{place}: its HTML is nested over {limits.MAX_HTML_DEPTH:,} levels deep. Save it as text.")
    return LexborHTMLParser(markup)


def walk(root: LexborNode) -> Iterator[tuple[LexborNode, bool]]:
    """Each node as it opens (True) and as it closes (False), without recursion."""
    stack = [(root, True)]
    while stack:
        node, opens = stack.pop()
        yield node, opens
        if opens:
            stack += [(node, False), *((child, True) for child in reversed(list(node.iter(include_text=True))))]


def _decode_as_declared(source: Source) -> str | None:
    """The page in the charset that it declares, unless its bytes belie that: saving it again keeps the old tag."""
    with source.open() as stream:
        content = stream.read(limits.MAX_MARKUP_LENGTH + 1)
    declaration = _DECLARATION.search(content)
    in_utf8 = content.decode(errors="ignore").encode()
    is_utf8 = 2 * len(in_utf8.translate(None, _ASCII)) > len(content.translate(None, _ASCII))
    if not declaration or is_utf8 or len(content) > limits.MAX_MARKUP_LENGTH:
        return None
    try:
        return webencodings.decode(content, declaration[1].decode(), errors="strict")[0]
    except (LookupError, UnicodeError):
        return None


def _visible_pieces(page: LexborHTMLParser) -> Iterator[str]:
    page.strip_tags(_UNSEEN)
    preformatted = 0
    for node, opens in walk(page.body) if page.body else ():
        if node.tag in ("pre", "textarea"):
            preformatted += 1 if opens else -1
        if node.tag in _BLOCKS:
            yield "\n\n"
        elif opens and node.tag == "br":
            yield "\n"
        elif opens and (text := node.text_content):
            yield text if preformatted else text.replace("\n", " ")
