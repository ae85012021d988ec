"""The server's socket, and uvicorn on it."""

import os
import socket
from typing import Any

from datasets_scripts.extras import require
from processing.documents import InputError

_BACKLOG = 2048


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"--port must lie between 0 and 65535, not {port}.")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "there is no such host"
        raise InputError(f"Can't listen on {host!r}, port {port}: {cause}. Choose another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms for an ACK
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: Any) -> Any:
    """It keeps no access log, since a careless client may put its text in the address."""
    uvicorn = require("uvicorn", "serve")
    return uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, ws="none", backlog=_BACKLOG))
