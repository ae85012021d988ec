"""Fixtures import their own libraries, so that tests of the torch-free packages start at once."""

import json
import sys

import pytest


@pytest.fixture(scope="session", params=["gmam", "biaffine"])
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def tiny_folder(kind, tmp_path_factory):
    """A saved tiny random model of each kind."""
    from tests import tiny

    folder = tmp_path_factory.mktemp(kind)
    tiny.pipeline(kind).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_bases(tmp_path_factory):
    """For each kind of model, a tiny random backbone to train on."""
    from tests import tiny

    families = {"gmam": "bart", "biaffine": "roberta"}
    return {kind: tiny.save_backbone(family, tmp_path_factory.mktemp(family)) for kind, family in families.items()}


@pytest.fixture(scope="session")
def corpus_file(tmp_path_factory):
    from tests import tiny

    path = tmp_path_factory.mktemp("corpus") / "corpus.jsonl"
    path.write_text("".join(json.dumps(document) + "\n" for document in tiny.corpus()))
    return path


@pytest.fixture
def short_run(tiny_bases, tmp_path):
    """The settings of the quickest training run."""
    from tests import tiny

    return {
        "base_model": tiny_bases["biaffine"],
        "config": tiny.HEADS["biaffine"],
        "train_data": tiny.corpus()[:7],
        "output_dir": tmp_path / "model",
        "bf16": False,
        "tune": False,
        "max_steps": 1,
    }


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in for every call to the Hub, with a token that may write and an empty cache."""
    from huggingface_hub import constants, hf_api

    from tests import stand_in_hub

    with stand_in_hub.serve() as server:
        settings = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "hub-cache"),
            "HF_TOKEN_PATH": str(tmp_path / "no-token"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_XET": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(hf_api.api, "endpoint", server.url)
        if library := sys.modules.get("transformers.utils.hub"):  # which keeps a client of its own
            monkeypatch.setattr(library, "_hf_api", None)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("HF_TOKEN", stand_in_hub.TOKEN)
        yield server


@pytest.fixture
def run_gmam(capsys):
    """Runs the command in this process, and returns its exit status, output and lines of standard error."""
    from gmam.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return status, captured.out, captured.err.splitlines()

    return run
