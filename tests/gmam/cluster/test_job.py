import ipaddress
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pytest
from pyarrow import parquet

import gmam
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from gmam.cluster.job import Worker
from gmam.cluster.parts import find_inputs, read_parts
from gmam.cluster.staging import staged
from tests import tiny
from tests.checks import assert_same_graph

ONNX = Path(__file__).parents[1] / "hub/saved/onnx-1/biaffine"  # whose workers start soonest


@pytest.fixture
def rows(tmp_path):
    """Both formats, in folders, with a broken line, a row that is no text, and a damaged file."""
    folder = tmp_path / "rows"
    (folder / "year=2020").mkdir(parents=True)
    texts = [f"{document['text']} Number {index}." for index, document in enumerate(tiny.corpus() * 10)]
    lines = [json.dumps({"id": f"c{index}", "text": text, "town": "Quay"}) for index, text in enumerate(texts)]
    lines[3], lines[50] = '{"id": "c3", "text": "Cut sho', '{"id": "c50", "text": ["A list."]}'
    (folder / "a2.jsonl").write_text("\n".join(lines))
    (folder / "a10.parquet").write_bytes(b"PAR1")
    (folder / "empty.jsonl").touch()
    (folder / "_SUCCESS").touch()
    parquet.write_table(pa.table({"text": [*texts[:9], None]}), folder / "year=2020/part-0.parquet")
    return folder


def of_descendants(process, read):
    for child in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            yield child, read(child)


def is_loopback(host):
    address = ipaddress.ip_address(host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def test_two_workers_give_what_one_process_does_though_one_is_killed(rows, tmp_path, run_gmam):
    _, printed, messages = run_gmam("predict", rows, "--model", ONNX)
    output, parts = tmp_path / "graphs", tmp_path / ".graphs.parts"
    command = [sys.executable, "-m", "gmam", "ray", rows, "-o", output, "--model", ONNX, "--rows-per-file", "2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        try:
            while not any(parts.glob("part-*")):
                assert job.poll() is None, job.stderr.read()
                time.sleep(0.01)
            names = dict(of_descendants(job, lambda child: " ".join(child.cmdline())))
            workers = [child for child, name in names.items() if name.startswith("ray::MapWorker")]
            max(workers, key=lambda worker: worker.memory_info().rss).kill()  # if only one has the model, that one
            assert 0 < len(list(parts.glob("part-*"))) < 100 and not output.exists()
            sockets = [each for _, found in of_descendants(job, psutil.Process.net_connections) for each in found]
            errors = job.communicate()[1].splitlines()
        finally:
            job.poll() is None and job.terminate()

    assert job.returncode == 1 and errors[-1] == f"Wrote 211 documents to {output}, 3 of them failed.", errors
    assert {line for line in errors if line.startswith("gmam:")} == {
        line.replace(f"{tmp_path}/", "") for line in messages if line.startswith("gmam:")
    }
    assert {path.suffix for path in output.iterdir()} == {".jsonl"} and not list(tmp_path.glob(".graphs*"))
    found = [json.loads(line) for path in sorted(output.iterdir()) for line in path.read_text().splitlines()]
    for document, expected in zip(found, map(json.loads, printed.splitlines()), strict=True):
        assert_same_graph(document, expected)
        assert document | {"components": [], "relations": []} == expected | {"components": [], "relations": []}

    assert not any("dashboard/dashboard.py" in name for name in names.values())
    hosts = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
    assert hosts and all(map(is_loopback, hosts))


@pytest.mark.parametrize("kind", ["biaffine"], indirect=True)
def test_a_stopped_job_keeps_its_parts_until_the_job_changes(rows, tiny_folder, tmp_path):
    inputs, output = find_inputs(rows / "year=2020", Notices(None)), tmp_path / "graphs"
    file = {"number": 0, "name": inputs.names[0]}
    parts = list(read_parts(file, root=inputs.root, shown=inputs.shown, options=ReadOptions(), rows=4))

    def run(job, threshold, stop=False):
        with staged(output, job) as folder:
            worker = Worker(str(tiny_folder), {"threshold": threshold}, folder, "parquet")
            for part in parts:
                worker(part)
                if stop:
                    raise KeyboardInterrupt

    for job, threshold in [({"model": 1}, 0), ({"model": 2}, 1)]:
        with pytest.raises(KeyboardInterrupt):
            run(job, threshold, stop=True)
        assert not output.exists()
    run({"model": 2}, 0)  # the threshold tells which run wrote a part
    documents = list(gmam.read_documents(output))
    assert [document["id"] for document in documents] == [f"part-0-{number}" for number in range(1, 11)]
    assert [any(each["relations"] for each in some) for some in (documents[:4], documents[4:])] == [False, True]


def test_mistakes_are_one_line_before_ray_starts(rows, tmp_path, run_gmam):
    (tmp_path / "letters").mkdir()
    (tmp_path / "letters/a.txt").write_text("Keep the ferry.")
    for source, output, words in [
        (rows, tmp_path / "letters", "exists already"),
        (rows, rows / "graphs", "is in the input folder"),
        (rows / "a2.jsonl", rows / "a2.jsonl", "is also an input"),
        (tmp_path / "letters", tmp_path / "graphs", "holds no Parquet"),
        (tmp_path / "nothing", tmp_path / "graphs", "no such file"),
    ]:
        status, _, errors = run_gmam("ray", source, "-o", output)
        assert status == 1 and len(errors) == 1 and words in errors[0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["letters", "rows"]
