"""The server under many clients, against `gmam predict` on the same comments, and then under ten times as many.

python benchmarks/server_load.py [--model NAME] [--texts 192] [--clients 32]
"""

import argparse
import asyncio
import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1]))

import psutil

import gmam
from datasets_scripts.corpora import read_corpus
from gmam.cli.quiet import quiet_libraries

Answer = tuple[str, int, Any, float]  # the text, the status, the body and the seconds


async def client(port: int, texts: Iterator[str], until: float = float("inf")) -> list[Answer]:
    """Sends a text at a time over one connection, and heeds Retry-After. Bare, to leave the cores to the server."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    answers = []
    while time.perf_counter() < until and (text := next(texts, None)):
        body, start = json.dumps({"inputs": text}).encode(), time.perf_counter()
        writer.write(b"POST /predict HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        headers = dict(re.findall(r"\n([\w-]+): (.*)\r", head.lower()))
        found = json.loads(await reader.readexactly(int(headers["content-length"])))
        answers.append((text, int(head.split()[1]), found, time.perf_counter() - start))
        await asyncio.sleep(int(headers.get("retry-after", 0)))
    writer.close()
    return answers


def load_test(server: psutil.Process, port: int, clients: int, *work: Any) -> tuple[list[Answer], float, list[int]]:
    """The answers, the seconds for all, and the server's megabytes along the way."""

    async def run() -> tuple[list[Answer], float, list[int]]:
        start, megabytes = time.perf_counter(), []
        everyone = asyncio.gather(*(client(port, *work) for _ in range(clients)))
        while not everyone.done():
            megabytes.append(server.memory_info().rss >> 20)
            await asyncio.wait([everyone], timeout=0.1)
        return list(itertools.chain(*everyone.result())), time.perf_counter() - start, megabytes

    return asyncio.run(run())


def shape(document: dict[str, Any]) -> list[Any]:
    return [document["text"], *(item | {"score": 0} for item in document["components"] + document["relations"])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="general")
    parser.add_argument("--texts", type=int, default=192)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--overload-seconds", type=float, default=20)
    arguments = parser.parse_args()
    texts = list(dict.fromkeys(document["text"] for document in read_corpus("cdcp")["train"]))[: arguments.texts]
    command = [sys.executable, "-m", "gmam", "serve", "--model", arguments.model, "--port", "0"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            quiet_libraries()
            predictor = gmam.load(arguments.model)
            port = int(re.findall(r":(\d+)", server.stderr.readline())[0])
            predictor(texts[-8:])
            load_test(server, port, 8, iter(texts[-8:]))

            start = time.perf_counter()
            expected = {document["text"]: shape(document) for document in predictor.stream(texts)}
            alone = time.perf_counter() - start
            print(f"predict, without its start: {len(texts) / alone:.2f} texts a second")

            answers, seconds, megabytes = load_test(server, port, arguments.clients, iter(texts))
            right = sum(status == 200 and shape(found) == expected[text] for text, status, found, _ in answers)
            print(
                f"{arguments.clients} clients: {len(answers) / seconds:.2f} a second, {alone / seconds:.0%} of that; "
                f"{right} of {len(texts)} got their own graph; peak {max(megabytes)} MB"
            )

            endless = (f"{text} {number}" for number, text in enumerate(itertools.cycle(texts)))
            until = time.perf_counter() + arguments.overload_seconds
            answers, seconds, megabytes = load_test(server, port, 10 * arguments.clients, endless, until)
            served = sum(status == 200 and found["text"] == text for text, status, found, _ in answers)
            waits = sorted(1000 * wait for _, status, _, wait in answers if status == 503) or [0]
            half = len(megabytes) // 2
            print(
                f"{10 * arguments.clients} clients: {served / seconds:.2f} served a second; {len(waits)} of "
                f"{len(answers)} refused, in a median of {statistics.median(waits):.0f} ms and at most "
                f"{waits[-1]:.0f}; peak {max(megabytes[:half])} MB in the first half, {max(megabytes[half:])} after"
            )
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
