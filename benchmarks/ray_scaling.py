"""Whether `gmam ray` streams: its time, and the peak memory of all its processes, for ten times the rows in one file.

python benchmarks/ray_scaling.py [--model NAME] [--rows 2000]
"""

import argparse
import json
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import psutil

from datasets_scripts.corpora import read_corpus


def megabytes(process: psutil.Process) -> int:
    """Pages that its descendants share count once."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += each.memory_full_info().pss
    return total >> 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="general")
    parser.add_argument("--rows", type=int, default=2000, help="in the smaller run")
    parser.add_argument("--rows-per-file", default="500")
    arguments = parser.parse_args()
    sentences = [part["text"] for document in read_corpus("cdcp")["train"] for part in document["components"]]
    rng = random.Random(0)
    for count in (arguments.rows, 10 * arguments.rows):
        with tempfile.TemporaryDirectory() as scratch:
            rows, output = Path(scratch, "rows.jsonl"), Path(scratch, "graphs")
            texts = (f"{number}. {rng.choice(sentences)}" for number in range(count))
            rows.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
            flags = ["-o", str(output), "--model", arguments.model, "--rows-per-file", arguments.rows_per_file]
            start, peak = time.time(), 0
            job = psutil.Popen([sys.executable, "-m", "gmam", "ray", str(rows), *flags])
            while job.poll() is None:
                peak = max(peak, megabytes(job))
                time.sleep(0.5)
            seconds = time.time() - start
            first = min(path.stat().st_mtime for path in output.iterdir()) - start
            print(f"{count} rows: {seconds:.1f} s, with the first file after {first:.1f} s; peak {peak} MB")


if __name__ == "__main__":
    main()
