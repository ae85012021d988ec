import json
import os
from pathlib import Path

import pytest

import gmam
from datasets_scripts.corpora import read_corpus
from gmam.cli.main import main

POLICY = {"start": 0, "end": 15, "label": "policy", "score": 0.9}
VALUE = {"start": 16, "end": 28, "label": "value", "score": 0.7}
LINK = {"source": 1, "target": 0, "label": "reason", "score": 0.4}
GOLD = {"id": "a", "text": "Keep the ferry. It is cheap.", "components": [POLICY, VALUE], "relations": [LINK]}
MISTYPED = {"id": "a", "components": [POLICY, {**VALUE, "label": "fact"}], "relations": [LINK]}


def write(name, *documents):
    Path(name).write_text("".join(json.dumps(document) + "\n" for document in documents))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    if corpora := os.environ.get("GMAM_CORPORA"):
        monkeypatch.setenv("GMAM_CORPORA", str(Path(corpora).resolve()))
    monkeypatch.chdir(tmp_path)
    write("gold.jsonl", GOLD)
    write("run.jsonl", MISTYPED)


@pytest.fixture
def evaluate(capsys):
    def run(arguments):
        assert main(["evaluate", *arguments.split(), "--resamples", "20", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_json(evaluate):
    results = evaluate("gold.jsonl run.jsonl")
    assert (results["scorer"], results["component_f1"], results["relation_f1"]) == ("gmam", 50, 0)
    assert results["intervals"]["component_f1"] == [50, 50]


def test_scoring_options(evaluate):
    assert evaluate("gold.jsonl run.jsonl --scorer morio")["relation_f1"] == 100
    assert evaluate("gold.jsonl run.jsonl --given-spans")["link_f1"] == 100
    assert evaluate("gold.jsonl run.jsonl --given-spans --threshold 0.5")["link_f1"] == 0
    assert evaluate("gold.jsonl gold.jsonl --against run.jsonl")["against"]["component_f1"]["difference"] == 50
    write("short.jsonl", {**MISTYPED, "components": [{**POLICY, "end": 14}, VALUE]})
    assert evaluate("gold.jsonl short.jsonl --overlap 0.5")["relation_f1"] == 100


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        (
            "--against gold.jsonl --errors --reliability",
            [
                "1 document, gmam scorer",
                "component F1 50.00 50.0 to 50.0 100.00 -50.00 -50.0 to -50.0 1.000",
                "components 50.00 50.00 50.00 1 2 2",
                "wrong type 1",
                "0.9 to 1.0 1 0.90 1.00",
            ],
        ),
        (
            "--given-spans",
            ["1 document, spans given", "mean 75.00 75.0 to 75.0", "links 100.00 100.00 100.00"],
        ),
    ],
)
def test_tables(capsys, options, lines):
    assert main(["evaluate", "gold.jsonl", "run.jsonl", "--resamples", "20", *options.split()]) == 0
    assert set(lines) <= {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}


def test_files_without_ids_match_by_position(evaluate):
    for name in ("one.jsonl", "two.jsonl"):
        write(name, {**GOLD, "id": None})
    assert evaluate("one.jsonl two.jsonl")["relation_f1"] == 100


@pytest.mark.parametrize("given_spans", [False, True])
def test_a_model_is_shown_no_answers(evaluate, monkeypatch, given_spans):
    calls = []

    def pipeline(documents, **options):
        calls.append((documents, options))
        return [GOLD]

    monkeypatch.setitem(vars(gmam), "load", {"cdcp-gmam": pipeline}.get)
    assert evaluate("gold.jsonl --model cdcp-gmam --threshold 0.2" + " --given-spans" * given_spans)["mean_f1"] == 100
    spans = [{"start": 0, "end": 15, "label": ""}, {"start": 16, "end": 28, "label": ""}] * given_spans
    question = {"id": "a", "text": GOLD["text"], "components": spans, "relations": []}
    assert calls == [([question], {"given_spans": given_spans, "threshold": 0.2})]


def test_labels_of_another_corpus_are_pointed_out(capsys):
    write("run.jsonl", {"id": "a", "components": [{**POLICY, "label": "Claim"}]})
    assert main(["evaluate", "gold.jsonl", "run.jsonl", "--resamples", "0"]) == 0
    assert "share no label" in capsys.readouterr().err


def test_a_corpus_as_gold(evaluate):
    archive = Path(os.environ.get("GMAM_CORPORA", ""), "cdcp_acl17.zip")
    if not archive.exists():
        pytest.skip("GMAM_CORPORA doesn't hold CDCP")
    write("dev.jsonl", *read_corpus("cdcp")["dev"])
    Path("corpus.zip").symlink_to(archive)
    assert evaluate("--corpus cdcp --split dev dev.jsonl")["documents"] == 87
    assert evaluate("corpus.zip dev.jsonl --corpus cdcp --split dev")["relation_f1"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give GOLD"),
        ("gold.jsonl", "either PREDICTED"),
        ("gold.jsonl run.jsonl --model m", "either PREDICTED"),
        ("gold.jsonl absent.jsonl", "absent.jsonl"),
        ("gold.jsonl other.jsonl", "other.jsonl: the predictions lack document 'a'"),
        ("gold.jsonl run.jsonl --against other.jsonl", "other.jsonl: the predictions lack"),
        ("other.jsonl run.jsonl", "other.jsonl has no annotated components"),
        ("run.jsonl --model m", "run.jsonl"),
        ("gold.jsonl run.jsonl --split dev", "--split needs --corpus"),
        ("gold.jsonl run.jsonl --given-spans --scorer morio", "Leave out --scorer"),
        ("gold.jsonl run.jsonl --scorer eger", "is for AAE"),
        ("gold.jsonl run.jsonl --overlap 0", "above 0"),
        ("gold.jsonl run.jsonl --against run.jsonl --resamples 0", "--against needs"),
    ],
)
def test_a_mistake_is_one_line(capsys, arguments, message):
    write("other.jsonl", {"id": "b", "text": "Hello.", "components": [], "relations": []})
    assert main(["evaluate", *arguments.split()]) == 1
    output = capsys.readouterr()
    assert message in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)


@pytest.mark.parametrize("option", ["--threshold=50", "--threshold=nan", "--overlap=half", "--seed=-1"])
def test_a_number_out_of_range_is_refused(capsys, option):
    with pytest.raises(SystemExit):
        main(["evaluate", "gold.jsonl", "run.jsonl", option])
    assert "number from 0 to" in capsys.readouterr().err
