import io
import json
import re
import sys

import pytest
from tqdm import tqdm

from datasets_scripts.terminal import for_people
from gmam.cli.main import main

ESCAPES = "\x1b]0;title\x07\x9b2J\r\u202e"
COMMAND = re.compile("[\x1b\x07\x9b\u202e]|\r(?!\n)")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def annotated(folder, label):
    path = folder / f"{label}.jsonl"
    spans = [{"start": 0, "end": 4, "label": label}, {"start": 5, "end": 8, "label": label}]
    graph = {"components": spans, "relations": [{"source": 1, "target": 0, "label": label}]}
    rows = [{"id": f"{label}{number}", "text": f"Keep bus {label} {number}.", **graph} for number in range(4)]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize("format", ["text", "csv", "jsonl", "html", "dot", "xaif", "label-studio"])
def test_no_format_commands_a_terminal(tmp_path, monkeypatch, format):
    monkeypatch.setattr(sys, "stdout", Terminal())
    assert main(["convert", str(annotated(tmp_path, ESCAPES)), "--format", format]) == 0
    assert "title" in sys.stdout.getvalue() and not COMMAND.search(sys.stdout.getvalue())


def test_a_pipe_gets_the_texts_untouched(tmp_path, run_gmam):
    path = annotated(tmp_path, ESCAPES)
    assert ESCAPES in run_gmam("convert", path, "--format", "csv")[1]
    out = run_gmam("convert", path)[1]
    assert json.loads(out.splitlines()[0])["id"] == f"{ESCAPES}0" and not COMMAND.search(out)


def test_tables_messages_and_logs_command_no_terminal(tmp_path, capsys):
    path = str(annotated(tmp_path, ESCAPES))
    for words in (["evaluate", path, path], ["convert", path, path, "--format", "text"], ["convert", f"{path}x"]):
        main(words)
        shown = "".join(capsys.readouterr())
        assert r"\u001b]0;title" in shown and not COMMAND.search(shown)
    with pytest.raises(SystemExit):
        main(["evaluate", path, path, path])
    assert not COMMAND.search(capsys.readouterr().err)


def test_progress_bars_still_move():
    screen = Terminal()
    list(tqdm(range(2), desc=ESCAPES, position=1, file=for_people(screen, has_bars=True)))
    assert "\n\r" in screen.getvalue() and "\x1b[A" in screen.getvalue() and "\x1b]" not in screen.getvalue()


@pytest.mark.parametrize("command", ["evaluate", "inspect", "train"])
def test_a_label_that_the_encoding_lacks_is_spelled_out(tmp_path, monkeypatch, request, command):
    path = str(annotated(tmp_path, "důvod"))
    others = [path] if command == "evaluate" else ["--base_model", request.getfixturevalue("tiny_bases")["biaffine"]]
    words = [path, *others]
    if command == "train":
        words = ["--train_data", *words, "--output_dir", tmp_path / "model", "--max_steps", 1, "--no_bf16"]
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    monkeypatch.setattr(sys, "stderr", sys.stdout)
    assert main([command, *map(str, words)]) == 0
    assert rb"d\u016fvod" in sys.stdout.buffer.getvalue()
