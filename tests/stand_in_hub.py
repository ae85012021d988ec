"""As much of the Hub's API as publishing and downloading need, with its rules for cards, on 127.0.0.1."""

import base64
import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse

import yaml

TOKEN = "hf_write"
_LICENSES = ("apache-2.0", "mit", "cc-by-4.0", "other")  # a few of the Hub's
_PATH = re.compile(r"(?:/api)?(?:/models)?/((?:datasets/)?[^/]+/[^/]+)(?:/(\w+)/([^/]+)/?(.*))?")


class Repository:
    def __init__(self, *, private):
        self.private, self.branches, self.commits, self.messages = private, {"main": "0" * 40}, {"0" * 40: {}}, []

    @property
    def files(self):
        return self.files_at("main")

    def files_at(self, revision):
        return self.commits.get(self.branches.get(revision, revision))

    def commit(self, files, branch="main", message=""):
        self.messages.append(message)
        commit = hashlib.sha1(str(len(self.commits)).encode()).hexdigest()
        self.commits[commit] = self.files_at(branch) | files
        self.branches[branch] = commit
        return commit


def card_errors(card):
    metadata = yaml.safe_load(card.split("---\n")[1]) or {} if card.startswith("---\n") else {}
    if metadata.get("license", "mit") not in _LICENSES:
        yield f'"license" must be one of {_LICENSES}'
    if metadata.get("license") == "other" and not re.fullmatch(r"[a-z0-9.-]+", metadata.get("license_name", "")):
        yield '"license_name" fails to match the required pattern'
    bases = metadata.get("base_model", [])
    names = [result["dataset"]["type"] for model in metadata.get("model-index", []) for result in model["results"]]
    for name in [*names, *([bases] if isinstance(bases, str) else bases)]:
        if not re.fullmatch(r"(?:[\w-]+/)?[\w.-]+", name, re.ASCII):
            yield f"{name!r} fails to match the required pattern"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def reply(self, body, status=200, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), "Content-Type": "application/json", **headers}.items():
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
            name = f"{'datasets/' * (request.get('type') == 'dataset')}{request['organization']}/{request['name']}"
            self.server.repositories.setdefault(name, Repository(private=request.get("visibility") == "private"))
            return self.reply({"url": f"{self.server.url}/{name}"})
        if path == "/api/validate-yaml":
            errors = [{"message": message} for message in card_errors(json.loads(body)["content"])]
            return self.reply({"errors": errors}, 400 if errors else 200)
        name, action, branch, _ = _PATH.fullmatch(path).groups()
        repository, branch = self.server.repositories[name], unquote(branch)
        if action == "branch":
            status = 409 if branch in repository.branches else 200
            repository.branches.setdefault(branch, repository.branches["main"])
            return self.reply({}, status)
        if branch not in repository.branches:
            return self.reply({"error": "No such branch"}, 404, X_Error_Code="RevisionNotFound")
        if action == "preupload":
            files = json.loads(body)["files"]
            return self.reply(
                {"files": [{"path": file["path"], "uploadMode": "regular", "shouldIgnore": False} for file in files]}
            )
        header, *files = (json.loads(line)["value"] for line in body.splitlines())
        files = {file["path"]: base64.b64decode(file["content"]) for file in files}
        commit = repository.commit(files, branch, header["summary"])
        return self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{commit}", "commitOid": commit})

    def do_GET(self):
        name, action, revision, path = _PATH.fullmatch(urlparse(self.path).path).groups()
        if name not in self.server.repositories:
            return self.reply({"error": "No such repository"}, 404, X_Error_Code="RepoNotFound")
        repository, revision = self.server.repositories[name], unquote(revision or "main")
        commit, files = repository.branches.get(revision, revision), repository.files_at(revision)
        if files is None:
            return self.reply({"error": "No such revision"}, 404, X_Error_Code="RevisionNotFound")
        if action == "tree" and not path:
            return self.reply(
                [
                    {"type": "file", "path": path, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                    for path, data in files.items()
                ]
            )
        if action not in ("resolve", "tree"):
            siblings = [{"rfilename": path} for path in files]
            return self.reply({"id": name, "sha": commit, "private": repository.private, "siblings": siblings})
        if (data := files.get(unquote(path))) is None:
            return self.reply({"error": "No such file"}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)
        return self.reply(data, ETag=f'"{hashlib.sha1(data).hexdigest()}"', X_Repo_Commit=commit)

    do_HEAD = do_GET


@contextmanager
def serve():
    """A dataset is in `repositories` as `datasets/OWNER/NAME`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.repositories, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
