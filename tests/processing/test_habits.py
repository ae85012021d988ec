import csv
import re
import shutil
import subprocess
import sys

import pytest
from datasets import Dataset

import gmam
from datasets_scripts.arrow import FEATURES
from datasets_scripts.writing import WRITERS
from tests import tiny
from tests.checks import run_without_package
from tests.processing import habits

REMOTE = """
import json, traceback
del sys.modules["datasets"]
from transformers import pipeline
from habits import HABITS
pipe, faults = pipeline("argument-mining", model={folder!r}, trust_remote_code=True, num_beams=1), {{}}
for habit in HABITS:
    try:
        faults[habit.__name__] = habit(pipe)
    except Exception:
        faults[habit.__name__] = traceback.format_exc()
print(json.dumps(faults))
"""
WITHOUT_TORCH = """
import sys
sys.modules["torch"] = None
import numpy as np
from transformers import AutoTokenizer
from modeling_gmam.base_config import ArgumentMiningConfig
from modeling_gmam.decoding import decode
from modeling_gmam.decoding_spans import find_spans
from modeling_gmam.graphs import Scores
from processing.processor import ArgumentMiningProcessor
processor = ArgumentMiningProcessor(AutoTokenizer.from_pretrained(sys.argv[1]))
counts = (processor("Keep it", return_tensors="np")["word_starts"] >= 0).sum(axis=1)
spans, chances = find_spans(np.ones((1, 3, 1)) * [0, 9, 9, 0, 9], counts, 0.0)
scores = Scores(spans, chances, np.ones((1, 2, 1)), np.array([[[[0], [0]], [[0.5], [0]]]]))
print([[item[:2] for item in part] for part in decode(ArgumentMiningConfig(), scores.rows())])
"""
each_habit = pytest.mark.parametrize("habit", habits.HABITS, ids=lambda habit: habit.__name__)


@pytest.fixture(scope="module")
def pipe(tiny_folder):
    return gmam.load(tiny_folder, num_beams=1)


@pytest.fixture(scope="module")
def remote_faults(tiny_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("remote")
    shutil.copy(habits.__file__, folder)
    return run_without_package(REMOTE.format(folder=str(tiny_folder)), folder)


@each_habit
def test_in_the_package(habit, pipe):
    habit(pipe)


@each_habit
def test_as_remote_code(habit, remote_faults):
    assert remote_faults[habit.__name__] is None, remote_faults[habit.__name__]


def test_mapped_columns_are_those_of_our_datasets_and_keep_attributes(pipe):
    gold = tiny.corpus()[:2]
    gold[1]["components"][0]["attributes"] = {"by": "us"}
    expected = pipe(gold, given_spans=True)
    mapped = gmam.to_dataset(gold).map(pipe, batched=True, fn_kwargs={"given_spans": True})
    assert list(gmam.from_dataset(mapped)) == expected
    assert pipe(gmam.to_dataset(gold).to_pandas(), given_spans=True)["components"][1] == expected[1]["components"]
    features = Dataset.from_dict({"text": [""]}).map(pipe, batched=True).features
    assert features == {name: FEATURES[name] for name in features}


def test_documents_without_ids_can_be_written_in_any_format(pipe, tmp_path):
    documents = pipe(tiny.CLAIMS[:2])
    for format in [*WRITERS, "html"]:
        gmam.write_documents(documents, tmp_path / format, format)
    with (tmp_path / "csv").open(encoding="utf-8-sig") as table:
        assert {row["id"] for row in csv.DictReader(table)} == {"0", "1"}


def test_remote_code_names_no_flag_of_the_command_line(tiny_folder):
    code = {path.name: path.read_text() for path in tiny_folder.glob("*.py")}
    assert "pipeline.py" in code and [name for name, text in code.items() if re.search(r"\W--[a-z]", text)] == []


def test_encoding_and_decoding_need_no_torch(tiny_bases):
    result = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH, tiny_bases["biaffine"]], capture_output=True, text=True
    )
    assert result.stdout == "[[(0, 0), (1, 1)], [(1, 0)]]\n", result.stderr
