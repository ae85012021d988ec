from benchmarks import speed
from gmam.training.recipe import Recipe
from tests import tiny


def test_both_sides_of_a_prediction_race_give_each_text_the_same_result():
    documents = tiny.corpus()[:3]
    rows = (
        speed.race_parser(tiny.pipeline("biaffine"), documents),
        speed.race_gmam(tiny.pipeline("gmam"), documents, 1, [2]),
    )
    assert [row["same"] for row in rows] == ["3 of 3"] * 2


def test_a_training_race_sets_the_recipe_against_ordinary_batches(tiny_bases):
    recipe = Recipe(base_model=str(tiny_bases["biaffine"]), config=tiny.HEADS["biaffine"])
    assert speed.race_training(recipe, tiny.corpus()[:3])["stock_batch"] == speed.TRAINING_BATCH
