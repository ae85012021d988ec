import threading
from contextlib import ExitStack

import pytest

import gmam
from gmam.serving.app import make_app
from gmam.serving.listening import listen, make_server, url_of
from tests.gmam.report.conftest import browser  # noqa: F401


@pytest.fixture(scope="session")
def predictor(tiny_folder):
    return gmam.load(tiny_folder, num_beams=1)


@pytest.fixture
def serve():
    """Starts a real server on loopback, and returns its address."""
    with ExitStack() as stack:

        def serve(predictor, max_requests=64, max_bytes=100_000):
            listener = stack.enter_context(listen("127.0.0.1", 0))
            server = make_server(make_app(predictor, max_requests=max_requests, max_bytes=max_bytes))
            thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
            thread.start()
            stack.callback(thread.join, 60)
            stack.callback(setattr, server, "should_exit", True)
            return url_of(listener)

        yield serve
