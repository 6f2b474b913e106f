"""A small client for a raypost server on loopback."""
import contextlib
import http.client
import io
import json
import urllib.parse
from pathlib import Path

import numpy as np
from PIL import Image

BOUNDARY = "raypost-test-5b0f1c9e7a"


def as_bytes(content):
    return content if isinstance(content, bytes) else str(content).encode()


def multipart(files, fields=None):
    """The body and headers of a form with these {name: content} files and text fields."""
    parts = [(f'name="file"; filename="{name}"', content) for name, content in files.items()]
    parts += [(f'name="{name}"', content) for name, content in (fields or {}).items()]
    body = b"".join(f"--{BOUNDARY}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode()
                    + as_bytes(content) + b"\r\n" for names, content in parts)
    return (body + f"--{BOUNDARY}--\r\n".encode(),
            {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"})


def read_folder(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in sorted(Path(folder).rglob("*")) if path.is_file()}


def pixels(png, mode="RGB"):
    """Rows of pixels, as integers."""
    return np.asarray(Image.open(io.BytesIO(png)).convert(mode)).astype(int)


class Reply:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    def __repr__(self):
        return f"<Reply {self.status} {self.body[:400]!r}>"

    def json(self):
        return json.loads(self.body.decode())

    def pixels(self, mode="RGB"):
        assert self.status == 200, self
        return pixels(self.body, mode)

    def events(self):
        """The (name, data) of each server-sent event."""
        blocks = [dict(line.split(": ", 1) for line in block.split("\n"))
                  for block in self.body.decode().split("\n\n") if block]
        return [(block["event"], json.loads(block["data"])) for block in blocks]


class Client:
    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            return Reply(connection.getresponse())

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, files, headers=None, fields=None, **options):
        """Posts {name: content} files as a form, or other content as a raw body."""
        body, own = multipart(files, fields) if isinstance(files, dict) else (as_bytes(files), {})
        query = f"?{urllib.parse.urlencode(options)}" if options else ""
        return self.request("POST", path + query, body, {**own, **(headers or {})})

    def render(self, files, **arguments):
        return self.post("/v1/render", files, **arguments)

    def inspect(self, files, **arguments):
        return self.post("/v1/inspect", files, **arguments)

    def metrics(self, headers=None):
        lines = self.get("/metrics", headers).body.decode().splitlines()
        samples = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name: float(value) for name, value in samples}
