import pytest

from datasets_scripts.arrow import to_dataset
from gmam.scoring import load_metric
from gmam.scoring.scorers import score

pytest.importorskip("evaluate")

SPANS = [(0, 10, "policy"), (11, 20, "value")]


@pytest.fixture(scope="module")
def metric(tmp_path_factory):
    return load_metric(cache_dir=str(tmp_path_factory.mktemp("metric")))


@pytest.fixture
def documents(graph):
    gold = [graph(SPANS, [(1, 0, "reason")], id="a"), graph(SPANS[:1], id="b")]
    predicted = [graph([SPANS[0], (11, 20, "fact", 0.4)], [(1, 0, "reason")], id="a"), graph([], id="b")]
    return gold, predicted


def test_compute_takes_documents_or_a_dataset(metric, documents):
    gold, predicted = documents
    assert metric.compute(predictions=predicted, references=gold) == score(gold, predicted)
    assert metric.compute(predictions=predicted, references=to_dataset(gold)) == score(gold, predicted)


def test_documents_add_up_over_calls(metric, documents):
    gold, predicted = documents
    metric.add(prediction=predicted[0], reference=gold[0])
    metric.add_batch(predictions=predicted[1:], references=gold[1:])
    assert metric.compute(scorer="morio") == score(gold, predicted, "morio")
