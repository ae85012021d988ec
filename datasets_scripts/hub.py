"""Publishing on the Hugging Face Hub: a repository to upload to, and documents as a dataset."""

import logging
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO

from huggingface_hub import HfApi, RepoUrl, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, HTTPError
from huggingface_hub.utils import validate_repo_id

from datasets_scripts.formats import parquet
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)


def check_destination(repository: str, token: str | None = None) -> None:
    """What can be told without the network, and so before any long work."""
    if not (token or get_token()):
        raise InputError("Publishing needs a Hugging Face token: run `hf auth login`, or set HF_TOKEN.")
    try:
        validate_repo_id(repository)
    except HFValidationError as error:
        raise InputError(
            f"{repository!r} is not a repository's name. Give OWNER/NAME, in letters, digits, '-', '_' and '.'."
        ) from error


@contextmanager
def open_repository(
    repository: str, kind: str, *, private: bool | None = None, token: str | None = None
) -> Iterator[tuple[HfApi, RepoUrl]]:
    """A `model` or `dataset` repository to upload to. Any failure in the block becomes one line.

    A new one is private unless `private` is False. One that exists keeps its visibility, so True refuses a public one.
    """
    check_destination(repository, token)
    api = HfApi(token=token)
    try:
        address = api.create_repo(repository, repo_type=kind, private=private is not False, exist_ok=True)
        is_private = api.repo_info(address.repo_id, repo_type=kind).private
        if private and not is_private:
            raise InputError(f"{address.repo_id} exists and is public. Make it private, or choose another name.")
        yield api, address
    except HfHubHTTPError as error:
        reason = " ".join((error.server_message or error.response.reason_phrase).split())
        raise InputError(
            f"The Hub refused {repository} (HTTP {error.response.status_code}: {reason}). Check the name, and that "
            "your token may write there."
        ) from error
    except HTTPError as error:
        raise InputError(f"Can't reach the Hub to publish {repository}. Check your connection.") from error
    except InputError:
        raise
    except ValueError as error:  # a card's metadata, or a commit's message
        raise InputError(f"Can't publish {repository}: {' '.join(str(error).split())}") from error
    logger.info("%s is %s.", address.repo_id, "private" if is_private else "public")


def without_other_columns(documents: Iterable[Document], named: Collection[str], split: str) -> list[Document]:
    """Texts and graphs, with only the `named` columns beside them.

    Any other may identify a person. So may `id`, which is often an e-mail address or a file's name.
    """
    documents = list(documents)
    columns = dict.fromkeys(["id", *(name for document in documents for name in document.get("meta", {}))])
    for name in named:
        if name not in columns:
            raise InputError(f"There is no column {name!r} to keep. Choose from {', '.join(map(repr, columns))}.")
    if left_out := [name for name in columns if name not in named]:
        logger.info("Not uploaded: %s. --keep-column names one to upload.", ", ".join(map(repr, left_out)))
    return [
        {
            **document,
            "id": document["id"] if "id" in named else f"{split}-{number}",
            "meta": {name: value for name, value in document.get("meta", {}).items() if name in named},
        }
        for number, document in enumerate(documents, start=1)
    ]


def push_dataset(
    documents: Iterable[Document], repository: str, split: str = "train", *, private: bool | None = None
) -> str:
    """Upload one split as Parquet, leaving the repository's other files alone. Returns its address."""
    content = BytesIO()
    parquet.write(documents, content, without=["predicted_by"])  # It may name a private data set.
    with open_repository(repository, "dataset", private=private) as (api, address):
        api.upload_file(
            path_or_fileobj=content.getvalue(),
            path_in_repo=f"data/{split}-00000-of-00001.parquet",  # `load_dataset` tells splits by this name.
            repo_id=address.repo_id,
            repo_type="dataset",
            commit_message=f"Upload the {split} split",
        )
    return str(address)
