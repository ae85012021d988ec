"""Publishing documents as a dataset on the Hugging Face Hub."""

from collections.abc import Iterable
from io import BytesIO

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, HTTPError

from datasets_scripts.formats import parquet
from processing.documents import Document, InputError


def push_dataset(documents: Iterable[Document], repository: str, split: str = "train", *, private: bool = False) -> str:
    """Upload one split as Parquet, leaving the repository's other files alone. Returns its address."""
    if not get_token():
        raise InputError("publishing needs a Hugging Face token. Run `hf auth login`, or set HF_TOKEN.")
    content = BytesIO()
    parquet.write(documents, content)
    api = HfApi()
    try:
        address = api.create_repo(repository, repo_type="dataset", private=private or None, exist_ok=True)
        # A repository that exists keeps its visibility, whatever was asked.
        if private and not api.dataset_info(address.repo_id).private:
            raise InputError(f"{address.repo_id} exists and is public. Make it private, or choose another name.")
        api.upload_file(
            path_or_fileobj=content.getvalue(),
            path_in_repo=f"data/{split}-00000-of-00001.parquet",  # `load_dataset` tells splits by this name.
            repo_id=address.repo_id,
            repo_type="dataset",
            commit_message=f"Upload the {split} split",
        )
    except HfHubHTTPError as error:
        raise InputError(
            f"the Hub refused {repository} (HTTP {error.response.status_code}). "
            "Check the name, and that your token may write there."
        ) from error
    except HTTPError as error:
        raise InputError(f"can't reach the Hub to publish {repository}. Check your connection.") from error
    except HFValidationError as error:
        raise InputError(f"{repository!r} is not a repository's name. Give NAMESPACE/NAME.") from error
    return str(address)
