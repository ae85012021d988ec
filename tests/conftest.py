"""Fixtures import their own libraries, so that tests of the torch-free packages start at once."""

import json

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
def run_gmam(capsys):
    """Runs the command in this process, and returns its exit status, output and lines of standard error."""
    from gmam.cli.main import main

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return status, captured.out, captured.err.splitlines()

    return run
