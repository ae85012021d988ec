import pytest
import torch

import gmam
from gmam.training.building import build_model, build_processor
from gmam.training.data import change_labels
from gmam.training.recipe import Recipe
from tests import tiny

GERMAN = "Die Gemeinde sollte das Hallenbad erhalten, weil dort viele Kinder schwimmen lernen."
ENGLISH = "The council should keep the swimming pool, because many of our children learn to swim there."


def build(base, documents, **settings):
    recipe = Recipe(base_model=str(base), **settings)
    return build_model(recipe, build_processor(recipe, documents), documents)


def meaning(config):
    return config.request_labels, config.objection_labels, config.languages


def test_roles_and_languages_are_saved_and_carry_over(short_run):
    renames = {"claim": "Forderung", "attacks": "Einwand", "supports": "contract"}
    gmam.train(
        **short_run, rename_labels=renames, request_labels=["Forderung"], objection_labels=["Einwand"], languages=["de"]
    )
    miner = gmam.load(short_run["output_dir"])
    assert meaning(miner.model.config) == (["Forderung"], ["Einwand"], ["de"])
    assert [miner.roles.is_objection(label) for label in ("Einwand", "contract", "refutes")] == [True, False, True]

    documents = change_labels(tiny.corpus(), renames, [])
    documents.append(tiny.annotate((ENGLISH, "Forderung"), " ", ("No.", "Beleg"), links=[(1, 0, "rebuts")]))
    later = build(short_run["output_dir"], documents)
    assert meaning(later.config) == (["Forderung"], ["Einwand", "rebuts"], ["de", "en"])


@pytest.mark.parametrize(
    ("english", "german", "languages"), [(9, 0, ["en"]), (9, 1, ["en"]), (9, 3, ["de", "en"]), (0, 2, ["de"])]
)
def test_unstated_they_come_from_the_data(tiny_bases, english, german, languages):
    documents = [
        tiny.annotate((text, "Request"), " ", ("!", "Reason"), links=[(1, 0, "undermines")])
        for text in [ENGLISH] * english + [GERMAN] * german
    ]
    model = build(tiny_bases["biaffine"], documents, config=tiny.HEADS["biaffine"])
    assert meaning(model.config) == (["Request"], ["undermines"], languages)


@pytest.mark.parametrize("name", ["request_labels", "objection_labels", "languages"])
def test_a_misspelt_one_is_refused(tiny_bases, name):
    with pytest.raises(gmam.InputError, match=r"Unknown .*'german'"):
        build(tiny_bases["biaffine"], tiny.corpus(), **{name: ["german"]})


def test_new_labels_keep_the_rows_of_shared_ones(tiny_folder, kind):
    """`premise` and `supports` move from the second place to the first."""
    earlier = gmam.load(tiny_folder).model
    later = build(tiny_folder, change_labels(tiny.corpus(), {"claim": "thesis", "attacks": "undercuts"}, []))
    old, new = earlier.state_dict(), later.state_dict()
    if kind == "gmam":
        starts = {"tagger.classifier.3.weight": [0], "pointer.symbols.weight": [4, 6]}
        assert torch.equal(new["pointer.symbols.weight"][:4], old["pointer.symbols.weight"][:4])
    else:
        reader = "edge_encoder.projection.0.weight"
        old[reader], new[reader] = old[reader].T, new[reader].T
        starts = {"type_classifier.3.weight": [0], "label_scorer.biaffine.weight": [0], reader: [-2]}
        assert torch.equal(new[reader][:-2], old[reader][:-2])
    for name, rows in starts.items():
        for row in rows:
            assert torch.equal(new[name][row], old[name][row + 1])
            assert not torch.equal(new[name][row + 1], old[name][row])
