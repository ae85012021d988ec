import errno
import io
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from subprocess import PIPE

import pytest

from gmam import load, read_documents
from gmam.prediction.journal import Journal, lock_output
from tests import tiny
from tests.checks import TWO_PROCESSES, assert_same_graph, assert_sound


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


def test_strings_files_and_standard_input_give_the_same_graph(run_gmam, tiny_folder, tmp_path, monkeypatch):
    text = "Keep the ferry. Nurses rely on it."
    (tmp_path / "note.txt").write_text(text)
    (tmp_path / "rows.jsonl").write_text(json.dumps({"id": "a", "text": text, "town": "Quay"}))
    status, out, _ = run_gmam(
        "predict", tmp_path / "note.txt", tmp_path / "rows.jsonl", "--text", text, "--model", tiny_folder
    )
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    documents = parse(out) + parse(run_gmam("predict", "--model", tiny_folder)[1])
    assert status == 0 and [document["id"] for document in documents[:3]] == ["0", "note", "a"]
    assert len(documents) == 4 and documents[2]["meta"] == {"town": "Quay"}
    for document in documents:
        assert_sound(document, text)
        assert_same_graph(document, documents[0])


def test_another_language_is_flagged_unless_the_model_is_said_to_know_it(run_gmam, tiny_folder, tmp_path):
    text = "Die Gemeinde sollte das Hallenbad erhalten, weil dort viele Kinder schwimmen lernen."
    _, flagged, errors = run_gmam("predict", "--text", text, "--model", tiny_folder)
    assert parse(flagged)[0]["flags"] == ["not-english"] and "--any-language" in errors[0]

    (tmp_path / "flagged.jsonl").write_text(flagged)
    _, out, errors = run_gmam(
        "predict", tmp_path / "flagged.jsonl", "--text", text, "--model", tiny_folder, "--any-language"
    )
    assert [document.get("flags", []) for document in parse(out)] == [[], []] and not errors


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (None, [], "in.jsonl"),
        ('{"text": "Keep', [], "line 1"),
        ('{"text": "Fine."}\n{"text": oops}\n', ["--strict"], "line 2"),
        (
            '{"text": "Short.", "components": [{"start": 0, "end": 99}]}',
            ["--given-spans"],
            "outside the text",
        ),
        ('{"text": "Fine."}', ["--model", "nonesuch"], "Unknown model 'nonesuch'"),
        ('{"text": "Fine."}', ["--threshold", "7"], "between 0 and 1"),
        ('{"text": "Fine."}', ["--device", "abacus"], "abacus"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_no_output(run_gmam, tiny_folder, tmp_path, content, flags, message):
    if content:
        (tmp_path / "in.jsonl").write_text(content)
    status, out, errors = run_gmam(
        "predict", tmp_path / "in.jsonl", "--model", tiny_folder, "-o", tmp_path / "out.jsonl", *flags
    )
    assert (status, out, len(errors)) == (1, "", 1) and message in errors[0]
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"] * bool(content)


def test_an_output_that_cannot_be_written_is_refused_at_once(run_gmam, corpus_file):
    status, _, errors = run_gmam("predict", corpus_file, "-o", corpus_file.parent, "--model", "never-loaded")
    assert status == 1 and "existing folder" in errors[0]


@pytest.mark.parametrize("command", ["predict", "report", "convert"])
def test_a_read_only_folder_is_one_true_line(run_gmam, command):
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.txt"), Path(folder, "out.jsonl")
        source.write_text("Keep the bus.")
        run_gmam(command, source, "-o", source)  # imports the command while that is still allowed
        source.parent.chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            status, _, errors = run_gmam(command, source, "-o", output)
        finally:
            os.seteuid(user)
    assert (status, errors) == (1, [f"gmam: {output}: Permission denied."])


def test_a_second_run_to_one_output_is_refused(run_gmam, tiny_folder, tmp_path):
    (tmp_path / "alias.jsonl").symlink_to("out.jsonl")
    command = ["predict", "--text", "Keep it.", "--model", tiny_folder, "-o", tmp_path / "alias.jsonl"]
    with lock_output(tmp_path / "out.jsonl"):
        for _ in range(2):
            status, _, (error,) = run_gmam(*command)
            assert status == 1 and "Another run is writing" in error
    assert run_gmam(*command)[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alias.jsonl", "out.jsonl"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet", "out.xaif"])
def test_a_bad_row_keeps_its_place_and_reaches_the_report(run_gmam, tiny_folder, tmp_path, name):
    rows = ['{"id": "a", "text": "One."}', '{"text": oops}', '{"id": "c", "text": ""}', '{"id": "d", "text": [4]}']
    (tmp_path / "in.jsonl").write_text("\n".join(rows))
    status, _, errors = run_gmam("predict", tmp_path / "in.jsonl", "--model", tiny_folder, "-o", tmp_path / name)
    assert status == 1 and len(errors) == 2 and "line 2" in errors[0]
    assert [document["id"] for document in read_documents(tmp_path / name)] == ["a", "in.jsonl, line 2", "c", "d"]

    _, out, errors = run_gmam("report", tmp_path / name, "--model", tiny_folder, "--json")
    summary = json.loads(out)
    assert [summary["coverage"][key] for key in ("received", "empty", "failed")] == [4, 1, 2]
    assert [each["error"][:16] for each in summary["failures"]] == ["in.jsonl, line 2", "in.jsonl, line 4"]
    assert errors[:2] == [each["error"] for each in summary["failures"]]


def test_a_flag_leaves_the_graph(run_gmam, tiny_folder):
    (document,) = parse(run_gmam("predict", "--text", "Please see the attached letter.", "--model", tiny_folder)[1])
    assert document["flags"] == ["attachment-only"]
    assert_same_graph(document, load(tiny_folder)(document["text"]))


@pytest.mark.parametrize("kind", ["biaffine"], scope="session")
def test_a_pipe_gets_each_result_before_it_sends_more(tiny_folder):
    command = [sys.executable, "-m", "gmam", "predict", "--model", tiny_folder]
    pipes = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "text": True, "bufsize": 1}
    # A shell's background job ignores SIGINT, and so would its children.
    with subprocess.Popen(command, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        watchdog = threading.Timer(300, process.kill)
        watchdog.start()
        try:
            for id in "abc":
                print(json.dumps({"id": id, "text": "Keep the ferry."}), file=process.stdin)
                assert json.loads(process.stdout.readline())["id"] == id
            process.send_signal(signal.SIGINT)  # while the reader still waits for a line
            assert process.wait() == 130 and "Fatal" not in process.stderr.read()
        finally:
            watchdog.cancel()


@pytest.fixture
def stopped(run_gmam, tiny_folder, tmp_path, monkeypatch):
    """A job that filled the disk after its last prediction: its command, its journal, and an unbroken run's output."""
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("".join(json.dumps(document) + "\n" for document in tiny.corpus()[:5]))
    command = ["predict", source, "--model", tiny_folder, "--num-beams", 1]
    expected = parse(run_gmam(*command)[1])

    def full_disk(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device", str(output))

    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.replace", full_disk)
        status, _, errors = run_gmam(*command, "-o", output)
    assert (status, errors) == (1, [f"gmam: {output}: No space left on device."]) and not output.exists()
    return [*command, "-o", output, "--resume"], Journal(output, {}).path, expected


def test_a_run_cut_off_at_any_byte_resumes_to_the_same_documents(stopped, run_gmam, tmp_path):
    command, journal, expected = stopped
    whole = journal.read_bytes()
    third_end = sum(map(len, whole.splitlines(keepends=True)[:3]))
    for size, done in (
        (0, 0),
        (20, 0),
        (third_end - 1, 1),
        (third_end, 2),
        (third_end + 9, 2),
        (len(whole), 5),
    ):
        journal.write_bytes(whole[:size])
        status, _, notices = run_gmam(*command)
        documents = parse((tmp_path / "out.jsonl").read_text())
        assert status == 0 and not journal.exists()
        assert notices == [f"Resuming after {done} of 5 texts."] * bool(done)
        assert [document["id"] for document in documents] == [document["id"] for document in expected]
        for document, unbroken in zip(documents, expected, strict=True):
            assert_same_graph(document, unbroken)


def test_a_changed_input_model_or_option_is_refused(stopped, run_gmam, kind, tmp_path):
    command, journal, _ = stopped
    before = journal.read_bytes()
    tiny.pipeline(kind, seed=1).save_pretrained(tmp_path / "other")
    changes = {
        "model": ["--model", tmp_path / "other"],
        "options": ["--threshold", 0.9],
        "input": ["--text", "More."],
    }
    for part, flags in changes.items():
        status, _, errors = run_gmam(*command, *flags)
        assert status == 1 and f"the {part} changed" in errors[0]
    assert journal.read_bytes() == before


def test_a_full_disk_under_the_output_is_one_line(run_gmam, tiny_folder):
    status, _, errors = run_gmam("predict", "--text", "Keep it.", "--model", tiny_folder, "-o", "/dev/full")
    assert status == 1 and errors == ["gmam: No space left on device."]


def test_two_processes_predict_what_one_does(run_gmam, tiny_folder, corpus_file, tmp_path):
    command = [
        "predict",
        corpus_file,
        "--text",
        "An odd one out.",
        "--model",
        tiny_folder,
        "--num-beams",
        "1",
        "--device",
        "cpu",
    ]
    subprocess.run(
        [*TWO_PROCESSES, "-m", "gmam", *command, "-o", tmp_path / "out.jsonl"],
        check=True,
        capture_output=True,
    )
    documents, expected = parse((tmp_path / "out.jsonl").read_text()), parse(run_gmam(*command)[1])
    assert [document["id"] for document in documents] == [document["id"] for document in expected]
    for document, alone in zip(documents, expected, strict=True):
        assert_same_graph(document, alone)
