"""What the loader needs to know about a benchmark corpus."""

from collections.abc import Callable
from dataclasses import dataclass

from processing.documents import Document

Files = dict[str, bytes]


@dataclass(frozen=True, kw_only=True)
class Corpus:
    title: str
    url: str
    #: Matches the end of the path of each file that `read` needs. The match is the file's key in `Files`.
    file_pattern: str
    #: Returns the publishers' splits, train and test.
    read: Callable[[Files], dict[str, list[Document]]]
    #: Documents in each of those splits. Copies get repacked, so counts identify a corpus, not a checksum.
    sizes: dict[str, int]
    #: Groups of ids whose texts are wholly or largely the same.
    copies: tuple[tuple[str, ...], ...]

    @property
    def archive_name(self) -> str:
        return self.url.rpartition("/")[2]
