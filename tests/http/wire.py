"""A client that can stop half-way, and ways to watch the server."""
import http.client
import select
import socket
import urllib.parse

from support import BINARY, Reply, multipart, wait_until
from uploads import ENDLESS, ENDLESS_OPTIONS

EVENTS = {"Accept": "text/event-stream"}
MEBIBYTE = 1 << 20
# A sanitizer brings its own allocator, so resident memory says nothing about ours.
SANITIZED = any(mark in BINARY.read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


class Call:
    """One connection. Leaving its `with` block hangs up."""

    def __init__(self, server, receive_buffer=None):
        self.socket = socket.socket()
        self.socket.settimeout(120)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.connect(("127.0.0.1", server.port))
        self.response = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()

    def hang_up(self):
        if self.response:
            self.response.close()
        self.socket.close()

    def send(self, data):
        self.socket.sendall(data)
        return self

    def head(self, headers, target="/v1/render", method="POST"):
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return self.send(f"{method} {target} HTTP/1.1\r\nHost: localhost\r\n{lines}\r\n".encode())

    def post(self, files, headers=None, **options):
        body, own = multipart(files)
        return self.head({**own, **(headers or {}), "Content-Length": len(body)},
                         f"/v1/render?{urllib.parse.urlencode(options)}").send(body)

    def post_endless(self, headers=None):
        return self.post(ENDLESS, headers, **ENDLESS_OPTIONS)

    def begin_reply(self):
        self.response = http.client.HTTPResponse(self.socket)
        self.response.begin()
        return self.response

    def reply(self):
        return Reply(self.begin_reply())

    def await_phase(self, phase):
        lines = self.response or self.begin_reply()
        assert any(f'"phase":"{phase}"'.encode() in line for line in lines)

    def has_news(self):
        return bool(select.select([self.socket], [], [], 0)[0])

    def is_closed(self):
        """Waits until the server sends something or closes."""
        try:
            return self.socket.recv(1) == b""
        except ConnectionResetError:
            return True


def await_metrics(server, **wanted):
    def reached():
        metrics = server.metrics()
        return all(metrics[f"raypost_{name}"] == value for name, value in wanted.items())
    wait_until(reached)


def await_rest(server):
    await_metrics(server, jobs_running=0, queue_length=0, memory_used_bytes=0)


def logged(server, request_id):
    entries = wait_until(lambda: [entry for entry in server.log()
                                  if entry.get("request_id") == request_id])
    assert len(entries) == 1
    return entries[0]
