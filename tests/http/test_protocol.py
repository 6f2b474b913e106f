"""Requests that are rare, but that HTTP and MIME allow."""
import json

import pytest

from uploads import BALL, RED, assert_problem, centre


def test_a_target_may_be_a_whole_url(server, call):
    assert call(server).head({}, f"{server.url}/healthz", "GET").reply().json()["status"] == "ok"


@pytest.mark.parametrize("accept, kind", [
    ("text/event-stream, */*", "text/event-stream"),
    ("image/png;q=0.5, text/event-stream", "text/event-stream"),
    ("image/png, text/event-stream;q=0.1", "image/png"),
    ("text/event-stream;q=0.0", "image/png")])
def test_the_weights_of_accept_choose_the_reply(server, accept, kind):
    assert server.render(BALL, headers={"Accept": accept}).headers["Content-Type"] == kind


def test_a_switch_in_the_query_needs_no_value(server):
    files = {"a.scn": BALL + "mtllib b.mtl\n"}
    assert_problem(server.post("/v1/render?missing=skip&strict", files), 422, "strict_warning")
    assert server.post("/v1/render?missing=skip&strict=", files).status == 200


def test_a_parts_header_may_be_folded(server):
    body = ('--X\r\nContent-Disposition: form-data;\r\n name="f";\r\n\tfilename="a.scn"\r\n\r\n'
            f" {BALL}\r\n--X--")
    headers = {"Content-Type": "multipart/form-data; boundary=X"}
    assert centre(server.render(body, headers=headers)) == RED


def test_an_unknown_transfer_encoding_is_refused_at_once(server, call):
    reply = call(server).head({"Transfer-Encoding": "gzip"}).reply()
    if "X-Request-Id" in reply.headers:
        assert_problem(reply, 415, "unsupported_encoding", "Transfer-Encoding")
    else:  # from version 1.0, the library refuses it first
        assert reply.status == 400


CHUNKS = f"{len(BALL):x}\r\n{BALL}\r\n0\r\n\r\n"


@pytest.mark.parametrize("target", ["POST /v1/render", "GET /healthz"])
@pytest.mark.parametrize("framing, body", [
    (f"Content-Length: {len(BALL)}\r\nContent-Length: 5", BALL),
    ("Content-Length: 0\r\ncontent-length: 50", ""),
    (f"Content-Length: {len(CHUNKS)}\r\nTransfer-Encoding: chunked", CHUNKS),
    ("Transfer-Encoding: chunked\r\nTransfer-Encoding: identity", CHUNKS)])
def test_conflicting_framing_ends_the_connection(server, call, target, framing, body):
    smuggled = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
    request = f"{target} HTTP/1.1\r\nHost: localhost\r\n{framing}\r\n\r\n{body}{smuggled}"
    connection = call(server).send(request.encode())
    reply = connection.reply()
    assert reply.status == 400 and reply.headers["Connection"] == "close"
    assert connection.is_closed()


@pytest.mark.parametrize("lines", [1, 100])
def test_the_manuals_sizes_of_headers(server, call, lines):
    def status(size):
        headers = {f"X-{i:03}": "x" * (size // lines - 9) for i in range(lines)}
        return call(server).head(headers, "/healthz", "GET").begin_reply().status
    assert (status(16 << 10), status(33 << 10)) == (200, 431)


@pytest.mark.parametrize("escape", [r"\users", r"\u12g4", r"\u12", r"\\\u"])
def test_a_bad_escape_in_json_is_an_error(server, escape):
    headers = {"Content-Type": "application/json"}
    reply = server.render('{"scene": "sphere\\n# C:%s"}' % escape, headers=headers)
    assert_problem(reply, 400, "bad_request", "hex digits")
    sound = r'{"scene": "image 8 8\nsphere\n# C:\\users \u00e9"}'
    assert server.render(sound, headers=headers).status == 200


@pytest.mark.parametrize("body, cause", [(json.dumps({"scene": BALL}), "application/json"),
                                         ("scene=sphere+0+0+0+1", "multipart/form-data")])
def test_a_body_of_the_wrong_type_gets_one_cause(server, body, cause):
    problem = assert_problem(server.render(body), 415, "unsupported_type", cause)
    assert "line ends" not in problem["detail"]


def test_a_problem_carries_its_remedy_as_fields(server):
    reply = server.render("cube\n", width=9000)
    problem = assert_problem(reply, 422, "limit_exceeded", "--max-side")
    assert problem["limit"] == {"name": "max-side", "value": 8192}

    problem = assert_problem(server.render("model gone.obj\n"), 422, "missing_file", "missing=skip")
    assert problem["option"] == {"name": "missing", "values": ["skip"]}
    assert (problem["missing"], problem["unreadable_count"]) == (["gone.obj"], 0)
    assert problem["detail"].startswith(problem["cause"]) and "skip" not in problem["cause"]
