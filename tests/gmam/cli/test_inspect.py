import json

from processing import alignment
from tests import tiny


def test_labels_copies_and_losses_are_reported(run_gmam, tiny_bases, tmp_path):
    twice = tiny.annotate(
        ("Go.", "claim"), " ", ("Now.", "reason"), links=[(1, 0, "supports"), (1, 0, "causes")], id="twice"
    )
    (tmp_path / "train.jsonl").write_text("\n".join(map(json.dumps, [*tiny.corpus()[:3], twice])))
    (tmp_path / "dev.jsonl").write_text(json.dumps({**tiny.corpus()[0], "id": "held-out"}))
    command = [
        "inspect",
        tmp_path / "train.jsonl",
        "--eval_data",
        tmp_path / "dev.jsonl",
        "--base_model",
        tiny_bases["biaffine"],
    ]

    report = json.loads(run_gmam(*command, "--json", "--rename-label", "reason=premise")[1])
    assert report["component_labels"] == {"claim": 5, "premise": 5}
    assert report["shared_between_splits"] == [["d0", "held-out"]]
    assert report["problems"][alignment.SECOND_LABEL]["documents"] == ["twice"]
    assert "the first label is used (in twice)" in run_gmam(*command)[1]
    assert "can express every annotation" in run_gmam(*command, "--drop-label", "causes")[1]
    assert run_gmam(*command, "--drop-label", "cause")[2] == ["gmam: Unknown label 'cause'. Did you mean causes?"]
