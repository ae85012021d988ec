from contextlib import ExitStack

import pytest

import gmam
from gmam.serving.app import make_app
from gmam.serving.listening import listen, make_server, url_of
from tests import serving
from tests.gmam.report.conftest import browser  # noqa: F401


@pytest.fixture(scope="session")
def predictor(tiny_folder):
    return gmam.load(tiny_folder, num_beams=1)


@pytest.fixture
def serve():
    """Starts a real server on loopback, and returns its address."""
    with ExitStack() as stack:

        def serve(predictor, max_requests=64, max_bytes=100_000):
            listener = listen("127.0.0.1", 0)
            app = make_app(predictor, max_requests=max_requests, max_bytes=max_bytes)
            serving.start(make_server(app), listener, stack)
            return url_of(listener)

        yield serve
