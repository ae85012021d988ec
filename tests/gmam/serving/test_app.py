import json
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

import gmam
from tests import tiny
from tests.checks import assert_same_graph

TEXT = "Keep the ferry. Nurses rely on it, and the town has no other."
TEXTS = [f"{document['text']} Number {index}." for index, document in enumerate(tiny.corpus() * 2)][:32]
one_kind = pytest.mark.parametrize("kind", ["biaffine"], indirect=True)


def send(url, body=None, path="/predict", headers=()):
    connection = HTTPConnection(url.removeprefix("http://"), timeout=600)
    body = json.dumps(body) if isinstance(body, dict | list) else body
    connection.request("GET" if body is None else "POST", path, body, dict(headers))
    return connection


def receive(connection):
    with closing(connection):
        response = connection.getresponse()
        return response.status, json.load(response)


def ask(*request, **options):
    return receive(send(*request, **options))


def wait_for_requests(url, count):
    for _ in range(6000):
        if ask(url, path="/health") == (200, {"status": "ok", "requests": count}):
            return
        time.sleep(0.01)
    pytest.fail(f"The server never held {count} requests.")


@pytest.fixture
def held(serve, predictor, monkeypatch):
    """A server for 33 requests, whose model stays busy with one until `release`. `batches` are those after it."""
    entered, released, batches, stream = threading.Event(), threading.Event(), [], predictor.stream

    def watched(inputs, **options):
        if entered.is_set():
            batches.append(inputs)
        entered.set()
        released.wait(600)
        return stream(inputs, **options)

    def release():
        released.set()
        assert receive(first)[0] == 200

    monkeypatch.setattr(predictor, "stream", watched)
    url = serve(predictor, max_requests=33)
    first = send(url, {"inputs": "First."})
    assert entered.wait(600)
    yield url, release, batches
    released.set()


def test_an_answer_is_what_python_gives(serve, predictor):
    url = serve(predictor)
    given = {"text": TEXT, "components": [{"start": 0, "end": 15}, {"start": 16, "end": 33}]}
    german = "Die Gemeinde sollte das Hallenbad erhalten, weil dort viele Kinder schwimmen lernen."
    for inputs, parameters in [
        (TEXT, {}),
        (TEXT, {"threshold": 1, "num_beams": 2}),
        ({"id": 7, "text": TEXT, "town": "Quay"}, {"threshold": None}),
        ([TEXT, "", german, "Cut \ud83d, whole 😀."], {}),
        ([given], {"given_spans": True}),
        ([], {}),
    ]:
        assert ask(url, {"inputs": inputs, "parameters": parameters}) == (200, predictor(inputs, **parameters))


@one_kind
def test_waiting_clients_share_a_batch_and_the_rest_are_refused(held, predictor):
    url, release, batches = held
    clients = [send(url, {"inputs": text}) for text in TEXTS]
    wait_for_requests(url, 33)
    with ThreadPoolExecutor(8) as pool:
        refusals = list(pool.map(lambda _: ask(url, {"inputs": TEXT}), range(288)))
    assert {(status, "busy" in answer["error"]) for status, answer in refusals} == {(503, True)}
    with closing(send(url, {"inputs": TEXT})) as refused:
        assert refused.getresponse().getheader("Retry-After") == "1"

    release()
    answers = [receive(client)[1] for client in clients]
    assert list(map(sorted, batches)) == [sorted(TEXTS)]
    for text, answer in zip(TEXTS, answers, strict=True):
        assert answer["text"] == text
        assert_same_graph(answer, predictor(text))
    assert ask(url, {"inputs": TEXT})[0] == 200


@one_kind
def test_neither_options_nor_mistakes_reach_another_client(held, predictor):
    url, release, _ = held
    bodies = [{"inputs": TEXT, "parameters": {"threshold": threshold}} for threshold in (0, 1, 0)]
    bodies.insert(1, {"inputs": [TEXT, {"text": 5}], "parameters": {"threshold": 0}})
    clients = [send(url, body) for body in bodies]
    wait_for_requests(url, 5)
    release()
    low, bad, high, low_again = map(receive, clients)
    assert bad == (400, {"error": 'inputs[1]: "text" must be a string, not int.'})
    assert low[1]["relations"] and low_again[1]["relations"] and high[1]["relations"] == []


@one_kind
def test_a_long_list_takes_turns_and_a_client_that_left_costs_nothing(held):
    url, release, batches = held
    texts = [f"Plant {count} trees." for count in range(450)]
    long = send(url, {"inputs": texts})
    wait_for_requests(url, 2)
    short, leaving = send(url, {"inputs": TEXT}), send(url, {"inputs": "Never mind."})
    wait_for_requests(url, 4)
    leaving.close()
    wait_for_requests(url, 3)
    release()
    assert [document["text"] for document in receive(long)[1]] == texts and receive(short)[1]["text"] == TEXT
    assert len(batches) == 3 and TEXT in batches[0] and sum(map(len, batches)) == 451


@one_kind
def test_bad_input_gets_a_message(serve, predictor):
    url = serve(predictor)
    overlapping = {"text": TEXT, "components": [{"start": 0, "end": 15}, {"start": 5, "end": 22}]}
    for body, status, words in [
        (b"", 400, "not JSON"),
        (b"Keep the ferry.", 400, "not JSON"),
        ('{"inputs": "Café"}'.encode("cp1252"), 400, "UTF-8"),
        (b"[" * 50_000, 400, "not JSON"),
        (b'{"inputs": {"text": "a", "size": 1e999}}', 400, "not JSON"),
        ([TEXT], 400, '"inputs"'),
        ({"text": TEXT}, 400, '"inputs"'),
        ({"inputs": None}, 400, "not null"),
        ({"inputs": [TEXT, [TEXT]]}, 400, "inputs[1]: expected a text"),
        ({"inputs": {"comment": TEXT}}, 400, 'no "text"'),
        ({"inputs": {"text": [TEXT]}}, 400, "must be a string"),
        ({"inputs": [""] * 1001}, 400, "limit of 1,000"),
        ({"inputs": TEXT, "threshold": 0.5}, 400, 'under "parameters"'),
        ({"inputs": TEXT, "parameters": [1]}, 400, "an object"),
        ({"inputs": TEXT, "parameters": {"treshold": 0.5}}, 400, "Choose from threshold"),
        *(({"inputs": TEXT, "parameters": {"threshold": value}}, 400, "0 to 1") for value in (50, "0.5", True)),
        ({"inputs": TEXT, "parameters": {"num_beams": 10**6}}, 400, "1 to 16"),
        ({"inputs": TEXT, "parameters": {"given_spans": True}}, 400, '"components"'),
        ({"inputs": overlapping, "parameters": {"given_spans": True}}, 400, "given span"),
        ({"inputs": "a" * 3_000_000}, 413, "100,000 bytes"),
        (iter([b" " * 60_000] * 3), 413, "100,000 bytes"),  # in chunks, with no length declared
        (None, 405, "Not Allowed"),
    ]:
        found, answer = ask(url, body, headers={"Connection": "close"})
        assert found == status and words in answer["error"], answer
    assert ask(url, {"inputs": TEXT}, headers={"Sec-Fetch-Site": "cross-site"})[0] == 403
    wait_for_requests(url, 0)


@one_kind
def test_a_stalled_upload_gives_its_place_up(serve, predictor, monkeypatch):
    monkeypatch.setattr("gmam.serving.app._SECONDS_TO_SEND", 0.01)
    monkeypatch.setattr("gmam.serving.app._SECONDS_TO_DISCARD", 0.01)
    url = serve(predictor)
    assert ask(url, b"{", headers={"Content-Length": "50"})[0] == 408
    wait_for_requests(url, 0)


@one_kind
def test_a_crash_costs_one_request_and_logs_no_text(serve, predictor, monkeypatch, caplog):
    url = serve(predictor)
    with monkeypatch.context() as patch:
        patch.setattr(predictor.processor, "encode", lambda document, **_: {}[document["text"]])
        assert ask(url, {"inputs": TEXT}) == (500, {"error": "The model failed with KeyError."})
    assert "KeyError" in caplog.text and "ferry" not in caplog.text
    assert ask(url, {"inputs": TEXT})[0] == 200


def test_the_command_serves_on_loopback_and_logs_only_its_address():
    predictor = gmam.load(folder := Path(__file__).parents[1] / "hub/saved/onnx-1/biaffine")
    command = [sys.executable, "-m", "gmam", "serve", "--model", folder, "--port", "0", "--threshold", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            url = re.fullmatch(r"Serving on (http://127\.0\.0\.1:\d+)\. .*\n", server.stdout.readline())[1]
            assert ask(url, {"inputs": TEXT}, "/predict?text=ferry") == (200, predictor(TEXT, threshold=1))
            assert ask(url, {"inputs": TEXT, "parameters": {"threshold": 0}})[1] == predictor(TEXT, threshold=0)
            assert ask(url, TEXT)[0] == 400
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.stdout.read() == ""


def test_a_taken_port_is_one_line(run_gmam):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = run_gmam("serve", "--port", taken.getsockname()[1])
    assert status == 1 and len(errors) == 1 and "already in use. Choose another --host or --port" in errors[0]
