"""Each limit lets its own value through, refuses the next, and names its flag. Slow clients."""
import contextlib
import json
import time

import numpy as np
import pytest

from support import wait_until
from uploads import BALL, RED, assert_problem, centre, padded, textured, zipped
from wire import MEBIBYTE, await_metrics, await_rest, logged


def with_files(count):
    return {"a.scn": BALL, **{f"{i}.txt": "x" for i in range(count - 1)}}


@pytest.mark.parametrize("flag, limit, upload", [
    ("--max-files", 5, with_files),
    ("--max-files", 5, lambda count: zipped(with_files(count))),
    ("--max-unpacked", 50000, lambda size: zipped({"a.scn": padded(size)})),
    ("--max-side", 40, lambda side: f"image 8 {side}\nsphere\n"),
    ("--max-texture-side", 40, lambda side: textured(side=side)),
    ("--max-primitives", 7, lambda count: "image 8 8\n" + "sphere\n" * count),
    ("--max-lights", 3, lambda count: BALL + "light 1 2 3 1 1 1\n" * count)])
def test_a_limit_on_content(start_server, flag, limit, upload):
    server = start_server(flag, limit)
    assert server.render(upload(limit)).status == 200
    assert_problem(server.render(upload(limit + 1)), 422, "limit_exceeded", flag)


def test_the_upload_limit(start_server, call):
    server = start_server(env={"RAYPOST_MAX_UPLOAD": "2K"})
    assert centre(server.render(padded(2048))) == RED
    chunk = b"801\r\n" + bytes(2049) + b"\r\n"
    for reply in [server.render(padded(2049)),
                  call(server).head({"Content-Length": 1 << 50}).reply(),
                  call(server).head({"Content-Length": 2049, "Expect": "100-continue"}).reply(),
                  call(server).head({"Transfer-Encoding": "chunked"}).send(chunk).reply()]:
        assert_problem(reply, 413, "upload_too_large", "--max-upload")
    await_rest(server)


def test_the_limits_of_json(server, call):
    headers = {"Content-Type": "application/json"}
    reply = call(server).head({**headers, "Content-Length": 32 * MEBIBYTE + 1}).reply()
    assert_problem(reply, 413, "upload_too_large", "32 MiB")
    reply = server.render(json.dumps({"files": [0] * 65536}), headers=headers)
    assert_problem(reply, 422, "limit_exceeded", "65536")


def test_what_could_never_fit_the_memory_is_not_asked_to_retry(start_server):
    server = start_server("--max-memory", "8M")
    for upload in padded(9 * MEBIBYTE), textured(side=2000):
        problem = assert_problem(server.render(upload), 422, "memory_limit", "--max-memory")
        assert "8 MiB" in problem["detail"]
        await_rest(server)
    assert centre(server.render(padded(5 * MEBIBYTE))) == RED


def test_waiting_bodies_take_only_part_of_the_memory(start_server, call):
    server = start_server("--max-memory", "16M")
    body = padded(6 * MEBIBYTE).encode()
    for _ in range(3):
        call(server).head({"Content-Length": len(body)})  # a promise reserves nothing
    stalled = call(server).head({"Content-Length": len(body)}).send(body[:-1])
    await_metrics(server, memory_used_bytes=len(body) - 1)
    assert_problem(server.render(body), 503, "busy", "--max-memory")
    assert centre(server.render(BALL)) == RED
    assert centre(stalled.send(body[-1:]).reply()) == RED


def test_the_connection_limit_spares_probes(start_server, call):
    server = start_server("--max-connections", 2)
    for _ in range(2):
        call(server).head({"Content-Length": 9}).send(b"x")
    await_metrics(server, memory_used_bytes=2)
    assert_problem(server.render(BALL), 503, "busy", "--max-connections")
    assert server.get("/healthz").status == 200


def test_far_past_the_connection_limit_there_is_no_reply(start_server, call):
    server = start_server("--max-connections", 300)
    for _ in range(300):
        call(server).head({"Content-Length": 9}).send(b"x")
    await_metrics(server, memory_used_bytes=300)
    crowd = [call(server) for _ in range(256 + 8)]  # within their second of grace
    assert crowd[-1].is_closed()


def test_idle_connections_make_way(start_server, call):
    server = start_server("--max-connections", 3, "--idle-timeout", 600)
    oldest = call(server)
    for _ in range(3):
        call(server)
    assert centre(server.render(BALL)) == RED
    assert oldest.is_closed()


def test_refused_uploads_cant_fill_the_connections(start_server, call):
    server = start_server("--max-connections", 2, env={"RAYPOST_TOKEN": "open-sesame"})
    for _ in range(4):
        assert call(server).head({"Content-Length": 9}).begin_reply().status == 401
    assert centre(server.render(BALL, headers={"Authorization": "Bearer open-sesame"})) == RED


def trickle(connection):
    """Sends a byte now and then, until the server has something to say."""
    with contextlib.suppress(ConnectionError):
        for _ in range(3000):
            if connection.has_news():
                break
            connection.send(b"x")
            time.sleep(0.02)


def test_slow_headers_are_cut_off(start_server, call):
    connection = call(start_server("--idle-timeout", 0.3)).send(b"GET / HTTP/1.1\r\nX-Slow: ")
    trickle(connection)
    assert connection.has_news() and connection.is_closed()


def test_a_trickling_upload_gets_408(start_server, call):
    server = start_server("--upload-timeout", 0.3)
    connection = call(server).head({"Content-Length": 100000})
    trickle(connection)
    assert_problem(connection.reply(), 408, "upload_too_slow", "--upload-timeout")


def test_a_stalled_upload_gets_408(start_server, call):
    connection = call(start_server("--idle-timeout", 1)).head({"Content-Length": 9}).send(b"x")
    assert_problem(connection.reply(), 408, "upload_too_slow", "--idle-timeout")


@pytest.mark.parametrize("flag", ["--upload-timeout", "--idle-timeout"])
def test_a_client_that_never_reads_is_dropped(start_server, call, flag):
    """The picture is noise, so that it can't hide in the sockets' buffers."""
    server = start_server("--upload-timeout", 600, "--idle-timeout", 600, flag, 1.5)
    files = {**textured("t.ppm"), "t.ppm": b"P6 256 256 255\n"
             + np.random.default_rng(1).bytes(3 * 256 * 256),
             "wall.scn": "mtllib wall.mtl\nusemtl wall\nplane\nscale 0.0517\n"}
    connection = call(server, receive_buffer=4096)
    connection.post(files, {"X-Request-Id": "deaf"}, size=2000, samples=1)
    size = logged(server, "deaf")["bytes_out"]
    assert wait_until(lambda: server.metrics()["raypost_memory_used_bytes"] == 0)
    assert 0 < sum(map(len, iter(lambda: connection.socket.recv(MEBIBYTE), b""))) < size
