import pytest
import torch

import gmam
from gmam.training.data import Splits
from gmam.training.distilling import add_taught_texts
from gmam.training.recipe import Recipe
from tests import tiny
from tests.checks import assert_same_graph

NEW = ["Mend the ferry. Children rely on it.", "Plant trees. The pool has no other."]


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    bart = tiny.save_backbone("bart", tmp_path_factory.mktemp("bart"))
    settings = {"config": tiny.HEADS["biaffine"], "bf16": False, "learning_rate": 0.02, "max_steps": 4}
    gmam.train(**settings, base_model=bart, train_data=tiny.corpus(), output_dir=folder, keep_adapter=True)
    return folder


def write_texts(path, texts):
    gmam.write_documents([{"id": str(number), "text": text} for number, text in enumerate(texts)], path)
    return str(path)


def outline(document):
    return [
        [(part["start"], part["end"], part["label"]) for part in document["components"]],
        [(link["source"], link["target"], link["label"]) for link in document["relations"]],
    ]


def test_new_texts_join_train_once_with_the_teachers_graphs(teacher, tmp_path):
    splits = Splits("own", tiny.corpus()[:10], tiny.corpus()[10:])
    again = [splits.train[0]["text"], splits.dev[0]["text"].replace(" ", "  "), NEW[0], " "]
    recipe = Recipe(teacher=str(teacher), unlabelled_data=write_texts(tmp_path / "texts.jsonl", [*NEW, *again]))
    taught = add_taught_texts(splits, recipe)
    assert (taught.train[:10], taught.dev) == (splits.train, splits.dev)
    graphs = gmam.load(teacher, precision="fast")(NEW)
    assert any(graph["components"] for graph in graphs)
    assert list(map(outline, taught.train[10:])) == list(map(outline, graphs))

    gmam.write_documents(graphs, tmp_path / "graphs.jsonl")
    assert add_taught_texts(splits, Recipe(unlabelled_data=str(tmp_path / "graphs.jsonl"))) == taught


def test_what_distilling_lacks_is_named(teacher, tmp_path):
    splits, texts = Splits("own", tiny.corpus(), []), write_texts(tmp_path / "texts.jsonl", NEW)
    with pytest.raises(gmam.InputError, match="--unlabelled_data"):
        add_taught_texts(splits, Recipe(teacher=str(teacher)))
    with pytest.raises(gmam.InputError, match="--teacher"):
        add_taught_texts(splits, Recipe(unlabelled_data=texts))
    other = Splits("own", [tiny.annotate(("Go.", "thesis"))], [])
    with pytest.raises(gmam.InputError, match="which the labelled data lacks"):
        add_taught_texts(other, Recipe(teacher=str(teacher), unlabelled_data=texts))


@pytest.mark.parametrize(
    ("settings", "depth"),
    [({"config": {"text_config": {"encoder_layers": 2}}}, 2), ({"model_type": "gmam", "config": {"mlp_size": 32}}, 3)],
)
def test_a_student_starts_from_its_teachers_encoder(teacher, tmp_path, settings, depth):
    data = {"train_data": tiny.corpus(), "unlabelled_data": write_texts(tmp_path / "texts.jsonl", NEW)}
    start = {"teacher": teacher, "base_model": teacher / "adapter", "frozen_share": 0.5, "keep_adapter": True}
    record = gmam.train(**data, **start, **settings, output_dir=tmp_path / "student", max_steps=1, bf16=False)
    assert record["data"]["taught_documents"] == 2
    assert record["data"]["train_documents"] + record["data"]["dev_documents"] == len(tiny.corpus()) + 2

    student = gmam.load(tmp_path / "student")
    layers = student.model.encoder_layers()
    assert len(layers) == depth
    torch.testing.assert_close(layers[0].state_dict(), gmam.load(teacher).model.encoder_layers()[0].state_dict())
    assert_same_graph(student(NEW[0]), gmam.load(tmp_path / "student/adapter")(NEW[0]))


def test_a_student_cannot_be_deeper_than_the_model_that_it_starts_from(teacher, short_run):
    deeper = {"base_model": teacher, "config": {"text_config": {"encoder_layers": 4}}}
    with pytest.raises(gmam.InputError, match="asks for more than"):
        gmam.train(**short_run | deeper)
