"""Uploads a standalone model folder to the Hugging Face Hub."""

from pathlib import Path

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HTTPError

from processing.documents import InputError

_SAFE = "The model on disk is untouched."


def upload(folder: Path, repository: str, *, private: bool | None = None, token: str | None = None) -> str:
    """Returns the repository's address."""
    if not (token := token or get_token()):
        raise InputError(f"Publishing needs a Hugging Face token: run `hf auth login`, or set HF_TOKEN. {_SAFE}")
    api = HfApi(token=token)
    try:
        address = api.create_repo(repository, private=private, exist_ok=True)
        # A repository that exists keeps its visibility, whatever was asked.
        if private and not api.model_info(address.repo_id).private:
            raise InputError(f"{address.repo_id} exists and is public. Make it private, or choose another name.")
        api.upload_folder(repo_id=address.repo_id, folder_path=folder, commit_message="Upload the model")
    except HfHubHTTPError as error:
        reason = " ".join((error.server_message or error.response.reason_phrase).split())
        raise InputError(
            f"The Hub refused {repository} ({error.response.status_code}: {reason}). Check the name, and that "
            f"your token may write there. {_SAFE}"
        ) from error
    except HTTPError as error:
        raise InputError(f"Can't reach the Hub to publish {repository}. Check your connection. {_SAFE}") from error
    except InputError:
        raise
    except ValueError as error:  # the repository's name, or the card's metadata
        raise InputError(f"Can't publish {repository}: {' '.join(str(error).split())} {_SAFE}") from error
    return str(address)
