"""`gmam serve`: the predictor behind HTTP, with a page to try it on."""

import argparse
import logging

from datasets_scripts.extras import require
from gmam.cli.models import add_model_arguments, model_options, positive
from gmam.cli.quiet import quiet_libraries
from gmam.hub.starters import find_model
from gmam.prediction.predictor import load
from gmam.serving.listening import listen, make_server, url_of

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets in other machines, with no login (default: %(default)s)")
    add("--port", type=int, default=8000, metavar="N", help="0 takes any that is free (default: %(default)s)")
    add(
        "--max-requests",
        type=positive,
        default=64,
        metavar="N",
        help="the most that are held at once; others get 503 (default: %(default)s)",
    )
    add(
        "--max-bytes",
        type=positive,
        default=1_000_000,
        metavar="N",
        help="the largest request; others get 413 (default: %(default)s)",
    )
    add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    for library in ("fastapi", "uvicorn"):
        require(library, "serve")
    folder = find_model(arguments.model)
    with listen(arguments.host, arguments.port) as listener:  # first, so that a taken port shows without a wait
        quiet_libraries(folder)
        from gmam.serving.app import make_app

        predictor = load(folder, device=arguments.device, **model_options(arguments))
        predictor({"text": "Warm up.", "components": []})  # a model that can't predict fails here, and not for clients
        limits = {name: getattr(arguments, name) for name in ("max_requests", "max_bytes", "threshold")}
        server = make_server(make_app(predictor, **limits))
        logger.info(f"Serving on {url_of(listener)}. Ctrl-C stops it.")
        server.run([listener])
