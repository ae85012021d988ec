"""As much of the Hub's API as publishing and downloading a model needs, on 127.0.0.1."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse

TOKEN = "hf_write"
COMMIT = "a" * 40


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Length": len(body),
            "Content-Type": "application/json",
            **headers,
        }.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def do_POST(self):
        path, body = urlparse(self.path).path, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.reply({"error": "This token may not write"}, 403)
        if path == "/api/repos/create":
            request = json.loads(body)
            name = f"{request['organization']}/{request['name']}"
            private = bool(request.get("private")) or request.get("visibility") == "private"
            self.server.repositories.setdefault(name, {"private": private, "files": {}})
            return self.reply({"url": f"{self.server.url}/{name}"})
        if path == "/api/validate-yaml":
            return self.reply({})
        name, action = re.fullmatch(r"/api/models/(.+?/.+?)/(\w+)/.+", path).groups()
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [{"path": file["path"], "uploadMode": "regular", "shouldIgnore": False} for file in files]}
            )
        for line in map(json.loads, body.splitlines()):
            if line["key"] == "file":
                self.server.repositories[name]["files"][line["value"]["path"]] = base64.b64decode(
                    line["value"]["content"]
                )
        return self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{COMMIT}", "commitOid": COMMIT})

    def do_GET(self):
        name, rest = re.fullmatch(r"(?:/api/models)?/([^/]+/[^/]+)(.*)", unquote(urlparse(self.path).path)).groups()
        if name not in self.server.repositories:
            return self.reply({"error": "No such repository"}, 404, X_Error_Code="RepoNotFound")
        repository = self.server.repositories[name]
        files = repository["files"]
        if rest.startswith("/tree/") and rest.count("/") == 2:
            return self.reply(
                [
                    {"type": "file", "path": path, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                    for path, data in files.items()
                ]
            )
        if not rest.startswith(("/resolve/", "/tree/")):
            return self.reply(
                {
                    "id": name,
                    "sha": COMMIT,
                    "private": repository["private"],
                    "siblings": [{"rfilename": path} for path in files],
                }
            )
        data = files.get(rest.split("/", 3)[3])
        if data is None:
            return self.reply({"error": "No such file"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=COMMIT)
        return self.reply(data, ETag=f'"{hashlib.sha1(data).hexdigest()}"', X_Repo_Commit=COMMIT)

    do_HEAD = do_GET


@contextmanager
def serve():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repositories, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
