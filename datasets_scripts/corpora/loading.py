"""Load a benchmark corpus by name, as documents or as a `DatasetDict`."""

from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from datasets_scripts.corpora.aae import AAE
from datasets_scripts.corpora.archives import collect_files
from datasets_scripts.corpora.cdcp import CDCP
from datasets_scripts.corpora.corpus import Corpus
from datasets_scripts.corpora.dev_split import split_off_dev
from datasets_scripts.corpora.general import GENERAL_CORPORA, read_general
from datasets_scripts.corpora.sources import download, find_local
from processing.documents import Document, InputError

if TYPE_CHECKING:
    from datasets import DatasetDict

PUBLISHED = {"cdcp": CDCP, "aae": AAE}
CORPORA = (*GENERAL_CORPORA, *PUBLISHED)
SPLITS = ("train", "dev", "test")


def corpus_title(name: str) -> str:
    """What a model's record and card call the corpus."""
    return PUBLISHED[name].title if name in PUBLISHED else f"gmam-{name}"


def read_corpus(name: str, source: str | Path | None = None) -> dict[str, list[Document]]:
    """Return train, dev and test, each sorted by id.

    `source` is a published corpus's archive or its unpacked folder, or the folder with the general corpus's public
    texts. Without one, they are looked for in the folder that `GMAM_CORPORA` names.
    """
    if name not in CORPORA:
        raise InputError(f"there is no corpus {name!r}. Choose from {', '.join(CORPORA)}.")
    if name in PUBLISHED:
        return _read_published(PUBLISHED[name], source)
    return {split: read_general(name, split, source) for split in SPLITS}


def _read_published(corpus: Corpus, source: str | Path | None) -> dict[str, list[Document]]:
    """Downloaded if it isn't on this machine. Dev is a fixed 15% of the publishers' train."""
    path = Path(source).expanduser() if source else find_local(corpus) or download(corpus)
    remedy = f"Give {corpus.archive_name}, or its unpacked folder, from {corpus.url}."
    if not path.exists():
        raise InputError(f"{path}: no such file or folder. {remedy}")
    files = collect_files(path, corpus.file_pattern)
    try:
        splits = corpus.read(files)
    except InputError as error:
        raise InputError(f"{path}: {error} {remedy}") from None
    for split, size in corpus.sizes.items():
        if len(splits[split]) != size:
            raise InputError(
                f"{path}: found {len(splits[split])} of {corpus.title}'s {size} {split} documents. {remedy}"
            )
    train, dev = split_off_dev(sorted(splits["train"], key=itemgetter("id")), corpus.copies)
    return {"train": train, "dev": dev, "test": sorted(splits["test"], key=itemgetter("id"))}


def load_general(source: str | Path | None = None, *, multilingual: bool = False) -> "DatasetDict":
    """The general corpus's English texts, or with `multilingual` all of them. See `read_corpus` for `source`."""
    return _load("multilingual" if multilingual else "general", source)


def load_cdcp(source: str | Path | None = None) -> "DatasetDict":
    """CDCP, one comment a row. See `read_corpus` for `source`."""
    return _load("cdcp", source)


def load_aae(source: str | Path | None = None) -> "DatasetDict":
    """Argument Annotated Essays, one essay a row. See `read_corpus` for `source`."""
    return _load("aae", source)


def _load(name: str, source: str | Path | None) -> "DatasetDict":
    # `datasets` takes seconds to import, and the commands only need documents.
    from datasets import DatasetDict

    from datasets_scripts.arrow import to_dataset

    splits = read_corpus(name, source)
    return DatasetDict({split: to_dataset(documents) for split, documents in splits.items()})
