"""The routes, and the limits that keep a busy server's memory flat."""

import asyncio
import json
import logging
import traceback
from contextlib import suppress
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from gmam.report.view import render
from gmam.serving.batcher import Batcher
from gmam.serving.page import PAGE_HEADERS, SCRIPT, page_html
from gmam.serving.payload import Payload, read_payload
from processing.documents import Document, InputError

logger = logging.getLogger(__name__)

_SECONDS_TO_SEND = 30
_SECONDS_TO_DISCARD = 1


def make_app(predictor: Any, *, max_requests: int, max_bytes: int, threshold: float | None = None) -> FastAPI:
    """`threshold` is the one that the predictor was loaded with, if any, which the page's slider starts from."""
    # FastAPI's own pages fetch scripts from another site, and its traces would hold errors that quote a text.
    app = FastAPI(openapi_url=None, telemetry={"tracing": False, "logs": False})
    gate = _Gate(Batcher(predictor), max_requests, max_bytes)
    home = page_html(predictor.model.config.link_threshold if threshold is None else threshold)

    @app.post("/predict")
    async def predict(request: Request) -> Response:
        payload, documents = await gate.predict(request)
        return _json(payload.answer(documents))

    @app.get("/health")
    async def health() -> Response:
        return _json({"status": "ok", "requests": gate.requests})

    @app.get("/")
    async def page() -> Response:
        return HTMLResponse(home, headers=PAGE_HEADERS)

    @app.get("/page.js")
    async def script() -> Response:
        return Response(SCRIPT, media_type="text/javascript")

    @app.post("/view")
    async def view(request: Request) -> Response:
        _, documents = await gate.predict(request)
        return _json({"html": render(documents, roles=predictor.roles).html})

    @app.exception_handler(HTTPException)
    async def refuse(request: Request, error: HTTPException) -> Response:
        # A client that is still sending would see a broken pipe, and not the message.
        with suppress(TimeoutError, ClientDisconnect, RuntimeError):  # the last, if the body was read already
            async with asyncio.timeout(_SECONDS_TO_DISCARD):
                async for _ in request.stream():
                    pass
        return _json({"error": error.detail}, error.status_code, error.headers)

    return app


class _Gate:
    """Lets in a bounded number of requests, each of bounded size. A request counts from before its body is read."""

    def __init__(self, batcher: Batcher, max_requests: int, max_bytes: int) -> None:
        self._batcher, self._max_requests, self._max_bytes = batcher, max_requests, max_bytes
        self.requests = 0

    async def predict(self, request: Request) -> tuple[Payload, list[Document]]:
        if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise HTTPException(403, "Pages of other sites may not call this server. Call it from your own backend.")
        if self.requests >= self._max_requests:
            raise HTTPException(503, "The server is busy. Try again in a moment.", {"Retry-After": "1"})
        self.requests += 1
        try:
            payload = read_payload(await self._read_body(request))
            return payload, await _unless_abandoned(self._batcher.submit(payload), request)
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        except ClientDisconnect:
            raise HTTPException(400, "The client left.") from None
        except HTTPException:
            raise
        except Exception as error:  # its message may quote a text
            logger.error(f"{''.join(traceback.format_tb(error.__traceback__))}A request failed: {type(error).__name__}")
            raise HTTPException(500, f"The model failed with {type(error).__name__}.") from None
        finally:
            self.requests -= 1

    async def _read_body(self, request: Request) -> bytes:
        too_large = f"The request is over the limit of {self._max_bytes:,} bytes. Split it up, or raise --max-bytes."
        if int(request.headers.get("content-length", 0)) > self._max_bytes:
            raise HTTPException(413, too_large)
        body = bytearray()
        try:
            async with asyncio.timeout(_SECONDS_TO_SEND):
                async for piece in request.stream():
                    body += piece
                    if len(body) > self._max_bytes:
                        raise HTTPException(413, too_large)
        except TimeoutError:
            raise HTTPException(408, f"The request took over {_SECONDS_TO_SEND} seconds to arrive.") from None
        return bytes(body)


async def _unless_abandoned(answer: asyncio.Future[list[Document]], request: Request) -> list[Document]:
    departure = asyncio.ensure_future(request.receive())  # all that can follow the body
    try:
        await asyncio.wait([answer, departure], return_when=asyncio.FIRST_COMPLETED)  # type: ignore[type-var]
        if not answer.done():
            raise ClientDisconnect
        return answer.result()
    finally:
        answer.cancel()
        departure.cancel()


def _json(value: Any, status: int = 200, headers: Any = None) -> Response:
    """In ASCII, since a text may hold half of a surrogate pair."""
    return Response(json.dumps(value), status, headers, "application/json")
