import json
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
import regex

import gmam
from gmam.cli.main import main

SAMPLES = Path(__file__).parents[2] / "samples"
FAULTS = SAMPLES / "faults"
SCORES = {
    "data": "CDCP",
    "split": "test",
    "component_precision": 61,
    "relation_precision": 40,
    "relation_recall": 25,
}
ASKS = ("Open", "Drop", "Save", "Keep", "Do not", "Please", "Run", "Let", "Lift", "Mend", "Close", "The council")


def label_by_rule(document):
    sentences = regex.finditer(r"\w[^.]*\.", document["text"])
    components = [
        {"start": each.start(), "end": each.end(), "label": "policy" if each[0].startswith(ASKS) else "fact"}
        for each in sentences
    ]
    return {**document, "components": components, "relations": []}


@pytest.fixture(autouse=True)
def predicted(monkeypatch):
    """Stands a rule in for the model, and collects the texts that it is given."""
    texts = []

    def predict_documents(pipe, documents, **options):
        texts.extend(document["text"] for document in documents)
        return map(label_by_rule, documents)

    monkeypatch.setattr("gmam.prediction.predictor.load", lambda name, **options: None)
    monkeypatch.setattr("gmam.report.summarizing.recorded_scores", lambda name: SCORES)
    monkeypatch.setattr("gmam.prediction.stream.predict_documents", predict_documents)
    return texts


@pytest.fixture
def report(capsys):
    def report(*arguments):
        assert main(["report", *map(str, arguments), "--json"]) == 0
        summary = json.loads(capsys.readouterr().out)
        received, *parts = summary["coverage"].values()
        assert received == sum(parts)
        summary["coverage"] = {name: count for name, count in summary["coverage"].items() if count}
        return summary

    return report


@pytest.fixture
def predictions(tmp_path):
    path = tmp_path / "predictions.jsonl"
    documents = [label_by_rule({"id": id, "text": text}) for id, text in [("a", "Keep the bus."), ("b", "Hello")]]
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def counts(summary):
    return [(request["text"], request["count"], request["documents"]) for request in summary["requests"]]


def test_a_bulk_export_honours_its_copies_and_owns_up_to_unread_files(report):
    summary = report(SAMPLES / "bulk-export.csv")
    assert summary["coverage"] == {
        "received": 345,
        "analysed": 2,
        "partly_read": 1,
        "empty": 2,
        "attachment_only": 1,
        "copies": 339,
    }
    assert counts(summary)[0] == ("Save the mobile library.", 340, ["LB-4-005"])
    assert len(summary["requests"]) == 3


def test_a_row_whose_attachments_are_all_read_counts_as_analysed(report, tmp_path):
    (tmp_path / "LB-4-003").mkdir()
    (tmp_path / "LB-4-003" / "upload-1.txt").write_text("Mend the roof. It leaks.")
    summary = report(SAMPLES / "bulk-export.csv", "--attachments", tmp_path)
    assert summary["coverage"] == {"received": 345, "analysed": 2, "partly_read": 2, "empty": 2, "copies": 339}
    (tmp_path / "LB-4-003" / "upload-2.txt").write_text("It has leaked for years.")
    summary = report(SAMPLES / "bulk-export.csv", "--attachments", tmp_path)
    assert summary["coverage"] == {"received": 345, "analysed": 3, "partly_read": 1, "empty": 2, "copies": 339}
    assert ("Mend the roof.", 1, ["LB-4-003/upload-1.txt"]) in counts(summary)


def test_a_survey_counts_respondents(report, predicted):
    summary = report(SAMPLES / "survey.csv")
    assert summary["coverage"] == {"received": 5, "analysed": 3, "empty": 1, "not_english": 1}
    assert len(predicted) == 7


def test_a_form_letter_is_one_letter_sent_five_times(report, predicted):
    summary = report(SAMPLES / "form-letters.jsonl")
    assert summary["coverage"] == {"received": 6, "analysed": 2, "copies": 4}
    assert counts(summary) == [
        ("Keep the outdoor pool open in September.", 5, ["p1", "p2", "p3", "p4", "p5"]),
        ("Please also fix the showers, because only one of them works.", 1, ["p5"]),
        ("Do not keep the outdoor pool open in September.", 1, ["p6"]),
    ]
    assert [addition["document"] for addition in summary["campaigns"][0]["additions"]] == ["p4", "p5"]
    assert len(predicted) == 5


def test_a_bad_row_is_counted_and_predictions_are_not_made_again(report, predictions, predicted):
    predictions.write_text(predictions.read_text() + "{broken\n")
    assert report(predictions)["coverage"] == {"received": 3, "analysed": 2, "failed": 1}
    assert predicted == []


def test_accuracy_is_claimed_only_for_a_known_model(report, predictions, tmp_path):
    page = tmp_path / "report.html"
    for arguments, is_known in [
        ([predictions], False),
        ([predictions, "--model", "cdcp-gmam"], True),
        ([SAMPLES / "letter.txt"], True),
    ]:
        report(*arguments, "-o", page)
        assert ("Measured on CDCP" in page.read_text(encoding="utf-8")) == is_known


def test_the_page_goes_down_a_pipe(predictions, capsys):
    assert main(["report", str(predictions)]) == 0
    assert capsys.readouterr().out.lstrip().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([SAMPLES / "survey.csv", "--group-by", "Town"], "Respondent type"),
        ([SAMPLES / "survey.csv", "--attachments", "no-such-folder"], "--attachments"),
        ([SAMPLES / "survey.csv", "no-such-file.csv"], "no-such-file.csv"),
        ([SAMPLES / "index-only.csv"], "--text-column"),
    ],
)
def test_a_mistake_is_one_line_before_the_model_runs(arguments, message, tmp_path, capsys, predicted):
    assert main(["report", *map(str, arguments), "-o", str(tmp_path / "report.html")]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert predicted == [] and list(tmp_path.iterdir()) == []


def test_help_does_not_import_torch():
    code = "import sys, gmam.cli.report; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_another_language_is_analysed_on_request(report, tmp_path):
    path = tmp_path / "german.jsonl"
    text = "Die Gemeinde sollte das Hallenbad erhalten, weil dort viele Kinder schwimmen lernen."
    path.write_text(json.dumps({"text": text, "components": [{"start": 0, "end": 42, "label": "policy"}]}))
    summary = report(path)
    assert summary["coverage"] == {"received": 1, "not_english": 1} and len(summary["requests"]) == 1
    summary = report(path, "--any-language")
    assert summary["coverage"] == {"received": 1, "analysed": 1}
    assert [request["text"] for request in summary["requests"]] == [text[:42]]


def test_counts_are_read_as_people_write_them_under_each_files_own_name(report):
    summary = report(FAULTS / "signature-counts.csv")
    assert [campaign["count"] for campaign in summary["campaigns"]] == [2000, 1500, 1200, 500, 350]
    assert report(FAULTS / "signature-counts.csv", SAMPLES / "bulk-export.csv")["coverage"]["received"] == 5550 + 345
    assert report(FAULTS / "signature-counts.csv", "--copies-column", "")["coverage"]["received"] == 5


def test_a_count_in_doubt_stops_the_report_before_the_model_runs(run_gmam, tmp_path, predicted):
    (tmp_path / "a.csv").write_text("id,comment,Signatures\nA1,Keep the bus.,12\nA2,Open the pool.,hundreds\n")
    status, _, errors = run_gmam("report", tmp_path / "a.csv")
    assert status == 1 and "row A2: 'hundreds'" in errors[-1] and predicted == []


@pytest.mark.parametrize(
    ("words", "coverage"),
    [
        ("placeholder-answers.csv", {"received": 9, "analysed": 4, "empty": 5}),
        ("repeated-id.csv --id-column Ref", {"received": 3, "analysed": 3}),
        ("not-attachments.csv", {"received": 3, "analysed": 3}),
    ],
)
def test_every_row_is_counted_as_what_it_is(report, words, coverage):
    name, *flags = words.split()
    assert report(FAULTS / name, *flags)["coverage"] == coverage


def test_a_letter_edited_to_the_other_side_is_another_letter(report):
    summary = report(FAULTS / "edited-letter.csv")
    assert [campaign["documents"] for campaign in summary["campaigns"]] == [["1", "2", "3"], ["4", "5"]]
    assert [request[:2] for request in counts(summary)] == [
        ("The council should build the bypass.", 3),
        ("The council should cancel the bypass.", 2),
    ]


def test_someone_who_quotes_a_letter_to_disagree_is_not_counted_for_it(report):
    summary = report(FAULTS / "quoted-letter.csv")
    assert [campaign["count"] for campaign in summary["campaigns"]] == [3]
    assert counts(summary) == [
        ("The council should close the high street to cars.", 3, ["1", "2", "3"]),
        ("Do not close the high street.", 1, ["4"]),
    ]


def test_a_file_goes_to_its_own_row_and_to_no_id_that_two_inputs_share(report, run_gmam):
    table, files = FAULTS / "ids-with-dashes.csv", ["--attachments", FAULTS / "attachments"]
    summary = report(table, *files)
    assert summary["coverage"] == {"received": 2, "analysed": 2}
    assert ("Close the high street to cars.", 1, ["R-1-2/R-1-2.txt"]) in counts(summary)
    status, _, errors = run_gmam("report", table, table, *files)
    assert status == 1 and "2 rows have the id 'R-1-2'" in errors[-1]


def test_roles_come_from_the_model_or_from_flags(report, run_gmam, tmp_path):
    components = [{"start": 0, "end": 13, "label": "Forderung"}, {"start": 14, "end": 29, "label": "Grund"}]
    relations = [{"source": 1, "target": 0, "label": "Einwand"}]
    path = tmp_path / "found.jsonl"
    path.write_text(
        json.dumps({"text": "Keep the bus. It costs a lot.", "components": components, "relations": relations})
    )
    roles = {"request_labels": ["Forderung"], "objection_labels": ["Einwand"], "relation_labels": ["Einwand"]}
    (tmp_path / "config.json").write_text(json.dumps(roles))
    for flags in (["--model", tmp_path], ["--request-label", "Forderung", "--objection-label", "Einwand"]):
        (request,) = report(path, *flags)["requests"]
        assert request["text"] == "Keep the bus." and request["reasons"][0]["against"]
    assert "--request-label one of ['Forderung', 'Grund']" in run_gmam("report", path, "--request-label", "x")[2][-1]
    assert '"CA"' in run_gmam("convert", path, "--format", "xaif", "--objection-label", "Einwand")[1]
    scores = run_gmam("evaluate", path, path, "--scorer", "sides", "--objection-label", "Einwand", "--json")[1]
    assert list(json.loads(scores)["relation_labels"]) == ["against"]


def test_a_language_that_the_model_knows_is_analysed_and_grouped(report, tmp_path):
    keep, close = "Die Stadt sollte das Hallenbad erhalten.", "Die Stadt sollte das Hallenbad nicht erhalten."
    parts = [
        (keep, "Dort lernen viele Kinder aus der ganzen Gegend schwimmen."),
        (
            "Bitte erhalten Sie das Hallenbad der Stadt.",
            "Meine Mutter geht jeden Morgen hin, weil ihr Rücken schmerzt.",
        ),
        (close, "Wir brauchen das Geld viel dringender für unsere Schulen."),
        ("Tenete aperta la piscina.", "Molti bambini del quartiere ci imparano a nuotare."),
    ]
    rows = [{"text": f"{a} {b}", "components": [{"start": 0, "end": len(a), "label": "policy"}]} for a, b in parts]
    (tmp_path / "found.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "config.json").write_text(json.dumps({"languages": ["de", "en"]}))
    summary = report(tmp_path / "found.jsonl", "--model", tmp_path)
    assert summary["coverage"] == {"received": 4, "analysed": 3, "not_english": 1}
    assert [request[:2] for request in counts(summary)] == [(parts[1][0], 2), (close, 1), (parts[3][0], 1)]


def test_python_takes_texts_rows_and_tables_as_the_command_takes_files(capsys):
    path = SAMPLES / "bulk-export.csv"
    assert main(["report", str(path), "--json"]) == 0
    assert gmam.summarize(path) == gmam.summarize(gmam.read_documents(path)) == json.loads(capsys.readouterr().out)
    texts = ["Keep the bus. It is full.", None, "Keep the bus. It is cheap."]
    assert counts(gmam.summarize(iter(texts))) == [("Keep the bus.", 2, ["1", "3"])]
    table = pandas.DataFrame({"Comment": texts, "Name": ["Ann", "Bo", "Ann"]})
    report = gmam.summarize(table, submitter_column="name")
    assert (report["coverage"]["empty"], report["people"], report["requests"][0]["count"]) == (1, 2, 1)
    assert "&lt;!doctype html&gt;" in report._repr_html_()


@pytest.mark.parametrize(
    ("given", "remedy"),
    [("Keep the bus.", "in a list"), ([], "no texts"), ({"train": []}, "one split"), (["setup.cfg"], "pathlib.Path")],
)
def test_python_says_what_it_cannot_summarise(given, remedy, monkeypatch):
    monkeypatch.chdir(SAMPLES.parents[1])
    with pytest.raises(gmam.InputError, match=remedy):
        gmam.summarize(given)


def test_predictions_bring_their_models_roles_languages_and_accuracy(report, run_gmam, tmp_path):
    ask, why = "Die Stadt sollte das Hallenbad erhalten.", "Dort lernen viele Kinder aus der ganzen Gegend schwimmen."
    row = {
        "text": f"{ask} {why}",
        "components": [{"start": 0, "end": 40, "label": "Forderung"}, {"start": 41, "end": 98, "label": "Grund"}],
        "predicted_by": {"languages": ["de"], "request_labels": ["Forderung"], "scores": SCORES},
    }
    (found := tmp_path / "found.jsonl").write_text(json.dumps(row))
    summary = report(found)
    assert summary["coverage"] == {"received": 1, "analysed": 1}
    assert [request[:2] for request in counts(summary)] == [(ask, 1)]
    assert "Measured on CDCP" in run_gmam("report", found)[1]

    (other := tmp_path / "other.jsonl").write_text(json.dumps(label_by_rule({"text": "Keep the night bus."})))
    assert {request[0] for request in counts(report(found, other))} == {ask, "Keep the night bus."}
    assert "No measured accuracy" in run_gmam("report", found, other)[1]


@pytest.mark.parametrize("value", ["Ann", {"languages": "de"}, {"languages": ["de"], "scores": {"data": 1}}])
def test_a_column_of_the_users_own_is_no_model(tmp_path, value):
    (path := tmp_path / "in.jsonl").write_text(json.dumps({"id": 1, "text": "Keep it.", "predicted_by": value}))
    [document] = gmam.read_documents(path)
    assert "predicted_by" not in document and document["meta"] == {"predicted_by": value}
