import json
import pickle
import shutil

import pytest

import gmam
from tests.checks import assert_same_graph

TEXTS = {
    "en": "Keep the ferry. Nurses rely on it.",
    "de": "Die Gemeinde sollte das Hallenbad erhalten, weil dort viele Kinder schwimmen lernen.",
    "it": "Il comune dovrebbe tenere aperta la piscina, perché molti bambini ci imparano a nuotare.",
    "cover": "Please see the attached file.",
    "blank": "",
}


def copy_with(folder, target, **settings):
    shutil.copytree(folder, target)
    (target / "config.json").write_text(json.dumps(json.loads((folder / "config.json").read_text()) | settings))
    return target


@pytest.mark.parametrize(
    ("languages", "flagged"),
    [
        (None, {"de": ["not-english"], "it": ["not-english"]}),
        (["en"], {"de": ["not-english"], "it": ["not-english"]}),
        (["de", "en"], {"it": ["other-language"]}),
        (["de"], {"en": ["other-language"], "it": ["other-language"]}),
    ],
)
def test_python_and_the_command_give_the_same_documents(run_gmam, tiny_folder, tmp_path, languages, flagged):
    folder = copy_with(tiny_folder, tmp_path / "model", languages=languages)
    rows = [{"id": id, "text": text, "town": "Quay"} for id, text in TEXTS.items()]
    rows[0]["text"] += " The council should think of the people who work at night."
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    documents = gmam.load(folder)(rows)
    printed = run_gmam("predict", tmp_path / "rows.jsonl", "--model", folder)[1]
    assert list(map(json.loads, printed.splitlines())) == documents
    flags = {each["id"]: each["flags"] for each in documents if "flags" in each}
    assert flags == flagged | {"cover": ["attachment-only"]}


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "fast"])
def test_a_pickled_predictor_keeps_its_options(tiny_folder, precision):
    miner = gmam.load(tiny_folder, precision=precision, threshold=1, any_language=True)
    copy = pickle.loads(pickle.dumps(miner))
    assert_same_graph(copy(TEXTS["en"], threshold=0), miner(TEXTS["en"], threshold=0))
    document = copy(TEXTS["de"])
    assert not document["flags"] and not document["relations"]


def test_a_models_roles_reach_the_views_and_xaif(run_gmam, tiny_folder, tmp_path):
    for objections, sign, other in [(["attacks", "supports"], 0, 1), ([], 1, 0)]:
        folder = copy_with(tiny_folder, tmp_path / str(sign), objection_labels=objections)
        assert gmam.load(folder).roles.is_objection("attacks") == bool(objections)
        for format, marks in {"xaif": ('"CA"', '"RA"'), "html": ('class="attack"', 'class="support"')}.items():
            out = run_gmam("predict", "--text", TEXTS["en"] * 3, "--model", folder, "--format", format)[1]
            assert marks[sign] in out and marks[other] not in out
            stored = tmp_path / ("graphs.parquet" if sign else "graphs.jsonl")
            run_gmam("predict", "--text", TEXTS["en"] * 3, "--model", folder, "-o", stored)
            assert run_gmam("convert", stored, "--format", format)[1] == out


def test_predictions_describe_their_model_and_name_no_path(tiny_folder, tmp_path):
    folder = copy_with(tiny_folder, tmp_path / "secret", languages=["de"], request_labels=["claim"])
    scores = {"component_precision": 61, "relation_precision": 40, "relation_recall": 25}
    record = {"data": {"name": str(folder / "gold.jsonl")}, "scores": {"dev": scores | {"relation_f1": 30}}}
    (folder / "run.json").write_text(json.dumps(record))
    miner = gmam.load(folder)
    model = miner(TEXTS["de"])["predicted_by"]
    assert (model["languages"], model["request_labels"]) == (["de"], ["claim"])
    assert model["scores"] == scores | {"data": "gold.jsonl", "split": "dev"}
    assert "secret" not in json.dumps(model)
    assert "scores" not in miner(TEXTS["de"], threshold=0.9)["predicted_by"]
