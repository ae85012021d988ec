from pathlib import Path

import pytest

from gmam.training.recipe import make_recipe

OURS = Path(__file__).parents[3] / "recipes/cdcp-gmam.yaml"


@pytest.mark.parametrize(
    ("recipe", "overrides", "stated"),
    [
        (f"extends: {OURS}", {}, ("cdcp", "apache-2.0")),
        (f"extends: {OURS}", {"corpus": "aae"}, ("aae", None)),
        (f"extends: {OURS}", {"train_data": "mine.jsonl", "license": "mit"}, (None, "mit")),
        (f"extends: {OURS}\ntrain_data: mine.jsonl", {}, (None, None)),
        (f"extends: {OURS}\nlicense: mit", {"train_data": "mine.jsonl"}, (None, "mit")),
        ("train_data: mine.jsonl\nlicense: mit", {"train_data": "more.jsonl"}, (None, "mit")),
    ],
    ids=range(6),
)
def test_a_licence_stated_beside_a_corpus_is_for_that_corpus(tmp_path, recipe, overrides, stated):
    (tmp_path / "recipe.yaml").write_text(recipe)
    plan = make_recipe(tmp_path / "recipe.yaml", overrides)
    assert (plan.corpus, plan.license) == stated
