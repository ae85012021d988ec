"""brat standoff: NAME.txt holds the text, and NAME.ann one annotation a line."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from datasets_scripts import limits
from datasets_scripts.annotations import Link, Span, build_document, text_to_annotate
from datasets_scripts.decoding import read_text
from datasets_scripts.file_names import name_files
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Results
from datasets_scripts.sources import Source
from processing.documents import MAX_TEXT_LENGTH, Document, InputError

logger = logging.getLogger(__name__)

_SPAN = re.compile(r"(T\S*)\s+(\S+) +(\d{1,9} \d{1,9}(?:; ?\d{1,9} \d{1,9})*)(?:\s(.*))?")
_LINK = re.compile(r"(R\S*)\s+(\S+) +([^\s:]+):(\S+) +([^\s:]+):(\S+)(?:\t.*)?")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+) +(\S+)(?: +(.+))?")
# A brat type is one word. The writer keeps any other label in a note, which holds until the type is changed.
_LABEL_NOTE = re.compile(r"#\S*\s+AnnotatorNotes (\S+)\tlabel: \"(.*)\"")
_PUNYCODE = "xn--"
_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_OTHER_KINDS = {"E": "events", "N": "normalisations", "*": "equivalences", "#": "notes"}


def read(source: Source, options: ReadOptions, notices: Notices) -> Results:
    text_file, annotation_file = source.companion(".txt"), source.companion(".ann")
    if not text_file or not annotation_file:
        raise InputError(f"{source.place}: brat needs {source.id}.txt and {source.id}.ann side by side.")
    text = read_text(text_file, options.encoding, MAX_TEXT_LENGTH)
    annotations = read_text(annotation_file, options.encoding, limits.MAX_MARKUP_LENGTH)
    yield _parse(text, annotations, source.id, annotation_file.place, notices)


def parse_brat(text: str, annotations: str, id: str, place: str) -> Document:
    """Return the document that the contents of a .txt and an .ann file describe."""
    notices = Notices(logger)
    document = _parse(text, annotations, id, place, notices)
    notices.report()
    return document


def _parse(text: str, annotations: str, id: str, place: str, notices: Notices) -> Document:
    spans: dict[str, Span] = {}
    links: list[tuple[str, Link]] = []
    attributes: dict[str, dict[str, str | bool]] = defaultdict(dict)
    noted_labels: dict[str, str] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", annotations.removeprefix("\ufeff")), 1):
        line, where = line.strip(), f"{place}, line {number}"
        if match := _SPAN.fullmatch(line):
            key, label, offsets, quote = match.groups()
            if key in spans:
                raise InputError(f"{where}: {key} is defined twice. Give each span its own id.")
            fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
            spans[key] = Span(fragments, label, quote, attributes=attributes[key])
        elif match := _LINK.fullmatch(line):
            key, label, first_role, source, second_role, target = match.groups()
            if (first_role, second_role) == ("Arg2", "Arg1"):
                source, target = target, source
            links.append((key, Link(source, target, label)))
        elif match := _ATTRIBUTE.fullmatch(line):
            attributes[match[2]][_spelled_out(match[1])] = _spelled_out(match[3]) if match[3] else True
        elif match := _LABEL_NOTE.fullmatch(line):
            noted_labels[match[1]] = match[2]
        elif re.match(r"(?:[EN]\d+|\*|#\S*)\s", line):
            notices.count(where, f"brat {_OTHER_KINDS[line[0]]}, left out")
        elif line:
            raise InputError(f"{where}: {line[:60]!r} is not a brat annotation. Mend or remove the line.")

    def full_label(key: str, brat_type: str) -> str:
        label = _spelled_out(brat_type)
        noted = noted_labels.get(key, label)
        return noted if re.sub(r"\W+", "_", _one_word(noted)) == re.sub(r"\W+", "_", label) else label

    for key, span in spans.items():
        span.label = full_label(key, span.label)
    for _ in attributes.keys() - spans.keys():
        notices.count(place, "Attributes of something other than a span, left out")
    span_links = []
    for key, link in links:
        if any(str(end).startswith(("R", "E")) for end in (link.source, link.target)):
            notices.count(place, "Links to a link or an event, left out")
        else:
            span_links.append(link._replace(label=full_label(key, link.label)))
    return build_document({"id": id, "text": text}, spans, span_links, place, notices)


def write(documents: Iterable[Document], folder: Path) -> None:
    schema = _Schema()
    for name, document in name_files(documents):
        text = text_to_annotate(document, "brat")
        mark = "\ufeff" if text.startswith("\ufeff") else ""  # Reading drops one byte order mark.
        (folder / f"{name}.txt").write_bytes((mark + text).encode(errors="replace"))
        (folder / f"{name}.ann").write_bytes("".join(_lines(document)).encode(errors="replace"))
        schema.add(document)
    (folder / "annotation.conf").write_text(schema.render(), encoding="utf-8")
    if visual := schema.render_labels():
        (folder / "visual.conf").write_text(visual, encoding="utf-8", errors="replace")


def _lines(document: Document) -> Iterator[str]:
    text, labels, attribute_count = document["text"], {}, 0
    for number, component in enumerate(document["components"], 1):
        # brat splits a span into fragments at each line break.
        fragments = list(_LINE.finditer(text, component["start"], component["end"]))
        offsets = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        quote = " ".join(fragment[0] for fragment in fragments)
        labels[f"T{number}"] = component["label"]
        yield f"T{number}\t{_type_name(component['label'])} {offsets}\t{quote}\n"
        for name, value in component.get("attributes", {}).items():
            attribute_count += 1
            written_value = "" if value is True else f" {_type_name(value)}"
            yield f"A{attribute_count}\t{_type_name(name)} T{number}{written_value}\n"
    for number, relation in enumerate(document["relations"], 1):
        labels[f"R{number}"] = relation["label"]
        arguments = f"Arg1:T{relation['source'] + 1} Arg2:T{relation['target'] + 1}"
        yield f"R{number}\t{_type_name(relation['label'])} {arguments}\t\n"
    changed = {key: label for key, label in labels.items() if _one_word(label) != label}
    for number, (key, label) in enumerate(changed.items(), 1):
        yield f'#{number}\tAnnotatorNotes {key}\tlabel: "{" ".join(label.splitlines())}"\n'


def _one_word(name: object) -> str:
    return re.sub(r"(?:\s|[^\w\x80-\U0010ffff-])+", "_", str(name)) or "Untyped"


def _type_name(name: object) -> str:
    """brat allows only ASCII. Punycode keeps labels apart, and can be read back from the spans that users add."""
    word = _one_word(name)
    return word if word.isascii() else _PUNYCODE + word.encode("punycode").decode()


def _spelled_out(type_name: str) -> str:
    if type_name.startswith(_PUNYCODE):
        with suppress(UnicodeError):
            return type_name.removeprefix(_PUNYCODE).encode().decode("punycode")
    return type_name


class _Schema:
    """annotation.conf, without which brat's editor offers none of the labels."""

    def __init__(self) -> None:
        self._entities: set[str] = set()
        self._relations: set[str] = set()
        self._attributes: dict[str, set[str]] = defaultdict(set)

    def add(self, document: Document) -> None:
        self._relations.update(_type_name(relation["label"]) for relation in document["relations"])
        for component in document["components"]:
            self._entities.add(_type_name(component["label"]))
            for name, value in component.get("attributes", {}).items():
                self._attributes[_type_name(name)].update([] if value is True else [_type_name(value)])

    def render(self) -> str:
        relations = [f"{name}\tArg1:<ENTITY>, Arg2:<ENTITY>" for name in sorted(self._relations)]
        attributes = [
            f"{name}\tArg:<ENTITY>" + (f", Value:{'|'.join(sorted(values))}" if values else "")
            for name, values in sorted(self._attributes.items())
        ]
        lines = ["[entities]", *sorted(self._entities), "[relations]", *relations, "[events]", "[attributes]"]
        return "\n".join([*lines, *attributes, ""])

    def render_labels(self) -> str:
        """visual.conf, which shows the names that aren't ASCII as they are spelled."""
        names = self._entities.union(self._relations, self._attributes, *self._attributes.values())
        labels = [f"{name} | {_spelled_out(name)}" for name in sorted(names) if name.startswith(_PUNYCODE)]
        return "\n".join(["[labels]", *labels, "[drawing]", ""]) if labels else ""
