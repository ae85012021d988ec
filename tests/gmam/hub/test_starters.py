"""End to end, on the shipped weights."""

import json
import os
import textwrap
from pathlib import Path

import pytest

import gmam
from datasets_scripts.corpora import read_corpus
from datasets_scripts.corpora.general import read_labels
from datasets_scripts.reading import ReadOptions, read_documents
from gmam.hub.records import recorded_scores
from gmam.hub.starters import STARTERS_FOLDER, starter_names
from gmam.training.building import build_processor
from gmam.training.data import change_labels
from gmam.training.recipe import make_recipe
from tests import tiny
from tests.checks import assert_same_graph, assert_sound, run_without_package

ROOT = Path(__file__).parents[3]
COMMENT = "The city should keep the night bus. Nurses have no other way to get home after a late shift."
needs_corpus = pytest.mark.skipif("GMAM_CORPORA" not in os.environ, reason="GMAM_CORPORA is not set")
# For what depends on the design and not on the weights, where the large starter would only add time.
each_design = pytest.mark.parametrize("name", ["general", "cdcp-gmam"], indirect=True)


@pytest.fixture(scope="module", params=starter_names())
def name(request):
    return request.param


@pytest.fixture(scope="module")
def starter(name):
    return gmam.load(name)


def test_a_request_and_its_reason(starter, name):
    document = starter(COMMENT)
    assert [(part["start"], part["end"]) for part in document["components"]] == [(0, 35), (36, 92)]
    assert document["components"][0]["label"] == "policy"
    assert [(link["source"], link["target"], link["label"]) for link in document["relations"]] == [(1, 0, "reason")]
    assert sum(path.stat().st_size for path in (STARTERS_FOLDER / name).iterdir()) <= 20_000_000


@pytest.mark.parametrize("recipe", ["cdcp-gmam-paper", "aae-gmam-paper", "cdcp-biaffine-paper"])
def test_the_papers_recipes_fit_their_real_base_models(recipe):
    plan = make_recipe(ROOT / f"recipes/{recipe}.yaml")
    assert build_processor(plan, tiny.corpus()).max_length == plan.processor.get("max_length", 512)


@each_design
def test_hard_texts_in_one_batch(starter):
    wrapped = textwrap.fill(COMMENT, 25)
    long = " ".join([COMMENT] * 264)
    texts = [COMMENT, "", "  \n", "No", "🎉👍🏽", "请保留夜班车。护士需要它。", "Stop </s> it.", wrapped, long]
    documents = starter(texts)
    for text, document in zip(texts, documents, strict=True):
        assert_sound(document, text)
        if text is not long:
            assert_same_graph(document, starter(text))
    assert documents[7]["relations"] == documents[0]["relations"]
    assert len(long.split()) > 5000 and documents[8]["flags"] == ["windowed"]
    assert sum(len(part["text"]) for part in documents[8]["components"]) > 0.95 * len(long)


def test_a_letters_trimmings_are_left_alone(starter):
    text = (ROOT / "tests/samples/letter.txt").read_text()
    components = starter(text)["components"]
    assert (components[0]["start"], components[-1]["end"]) == (177, 313)
    assert all(part["text"].endswith((".", ",")) for part in components)


@each_design
def test_a_starter_trains_further_on_other_labels(starter, name, tmp_path):
    gmam.train(base_model=name, train_data=tiny.corpus()[:7], output_dir=tmp_path, max_steps=1, warmup_steps=0)
    further = gmam.load(tmp_path)
    assert further.model.config.component_labels == ["claim", "premise"]
    before, after = (miner.model.encoder_layers()[-1].fc2.weight for miner in (starter, further))
    assert 0 < (after - before).abs().max() < 0.01


def test_training_starts_from_the_default_starter_and_has_only_the_labels_of_its_data(tmp_path):
    documents = change_labels(
        tiny.corpus()[:7], {"claim": "policy", "premise": "fact", "supports": "reason"}, ["attacks"]
    )
    gmam.train(train_data=documents, output_dir=tmp_path, max_steps=1, warmup_steps=0, tune=False)
    miner = gmam.load(tmp_path)
    assert (miner.model.config.component_labels, miner.model.config.relation_labels) == (["fact", "policy"], ["reason"])
    assert [(link["source"], link["target"]) for link in miner(COMMENT)["relations"]] == [(1, 0)]
    assert "CC BY 4.0" in (tmp_path / "README.md").read_text()


@each_design
def test_an_export_gives_the_same_graphs_without_this_package(starter, name, tmp_path):
    gmam.export(name, tmp_path / "model")
    code = f"""
import json, transformers
miner = transformers.pipeline("argument-mining", model="model", trust_remote_code=True)
print(json.dumps(miner({COMMENT!r})))
"""
    assert_same_graph(run_without_package(code, tmp_path), starter(COMMENT))
    terms = "CC BY 4.0" if name == "general" else "Open Database License"
    assert terms in (tmp_path / "model/README.md").read_text()


@pytest.mark.parametrize("name", ["multilingual"], indirect=True)
def test_the_multilingual_starter_reads_its_languages_and_flags_others(starter):
    *known, italian = starter(
        [
            "Die Stadt sollte den Nachtbus erhalten. Viele Pflegekräfte kommen nach der Schicht sonst nicht heim.",
            "La ciudad debería mantener el autobús nocturno. Las enfermeras no tienen otra forma de volver a casa.",
            "La ville devrait garder le bus de nuit. Les infirmières n'ont pas d'autre moyen de rentrer chez elles.",
            "Il comune dovrebbe mantenere l'autobus notturno. Gli infermieri non hanno altro modo per tornare a casa.",
        ]
    )
    for document in known:
        assert not document.get("flags") and document["components"][0]["label"] == "policy"
        assert [(link["source"], link["target"], link["label"]) for link in document["relations"]] == [(1, 0, "reason")]
    assert italian["flags"] == ["other-language"]


@needs_corpus
def test_the_recorded_results_are_those_of_the_shipped_weights(starter, name):
    is_multilingual = name == "multilingual"  # the corpora may lack its other texts, which scoring doesn't need
    texts = read_corpus("general" if is_multilingual else name.split("-")[0])["test"]
    recorded = list(read_documents(ROOT / f"benchmarks/results/{name}.jsonl", ReadOptions(require_text=False)))
    scores = gmam.score(read_labels("test") if is_multilingual else texts, recorded)
    for key in ("component_f1", "relation_f1"):
        assert recorded_scores(name)[key] == pytest.approx(scores[key], abs=0.01)
    by_id = {record["id"]: record for record in recorded}
    for document in starter(texts[:12]):
        for part in document["components"]:
            del part["text"]
        assert_same_graph(document, by_id[document["id"]])
    assert "text" not in json.dumps(recorded)
