"""Files in, documents out."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from datasets_scripts.formats import jsonl, text
from datasets_scripts.options import ReadOptions
from datasets_scripts.sources import find_sources
from processing.documents import Document, InputError

__all__ = ["READERS", "ReadOptions", "read_documents"]

READERS = {"jsonl": jsonl.read, "text": text.read}


def read_documents(
    inputs: str | Path | Sequence[str | Path],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[Document]:
    for path in [inputs] if isinstance(inputs, str | Path) else inputs:
        for source in find_sources(path):
            if isinstance(source, InputError):
                raise source
            with source.open() as stream:
                name = options.input_format or ("jsonl" if stream.read(1) == b"{" else "text")
            for result in READERS[name](source, options):
                if not isinstance(result, InputError):
                    yield result
                elif on_error:
                    on_error(result)
                else:
                    raise result
