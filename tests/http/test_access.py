"""The token, the Origin and Host checks, and CORS."""
import pytest

from support import run
from uploads import BALL, assert_problem

TOKEN = {"RAYPOST_TOKEN": "open-sesame"}
BEARER = {"Authorization": "Bearer open-sesame"}
APP = "https://app.example"


def test_the_token_guards_the_api_and_the_metrics(start_server):
    server = start_server(env=TOKEN)
    for wrong in "", "Bearer", "Bearer open", "Bearer open-sesame!", "Basic open-sesame":
        headers = {"Authorization": wrong} if wrong else {}
        for reply in (server.render(BALL, headers=headers), server.inspect(BALL, headers=headers),
                      server.get("/metrics", headers), server.get("/v1/other", headers)):
            assert_problem(reply, 401, "unauthorized")
            assert reply.headers["WWW-Authenticate"] == "Bearer"
    assert server.render(BALL, headers=BEARER).status == 200
    assert server.get("/metrics", {"Authorization": "bearer  open-sesame"}).status == 200
    for path in "/", "/healthz", "/readyz", "/openapi.json":
        assert server.get(path).status == 200


@pytest.mark.parametrize("content", [b"open-sesame", b"open-sesame\n",
                                     b"\xef\xbb\xbfopen-sesame\r\n"])
def test_a_token_file_as_editors_save_it(start_server, tmp_path, content):
    (tmp_path / "token").write_bytes(content)
    server = start_server("--token-file", tmp_path / "token")
    assert [server.render(BALL, headers=each).status for each in (BEARER, {})] == [200, 401]


@pytest.mark.parametrize("content", [None, b"", b"\n", b"one\ntwo\n", "token".encode("utf-16")])
def test_an_unusable_token_file_never_leaves_the_server_open(tmp_path, content):
    if content is not None:
        (tmp_path / "token").write_bytes(content)
    result = run("serve", "--port", 0, "--token-file", tmp_path / "token")
    assert result.returncode == 2 and str(tmp_path / "token") in result.stderr


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_listening_beyond_loopback_needs_a_token(host):
    result = run("serve", "--port", 0, "--host", host, env={"RAYPOST_TOKEN": ""})
    assert result.returncode == 2 and "--allow-anonymous" in result.stderr


def test_a_tokenless_server_answers_only_to_its_own_names(server, start_server):
    for host in "localhost", "LOCALHOST:80", "app.localhost:1", "127.0.0.2:1", "[::1]:8080":
        assert server.get("/healthz", {"Host": host}).status == 200
    for host in "evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "[", "x" * 300:
        assert_problem(server.get("/", {"Host": host}), 403, "foreign_host")
    assert start_server(env=TOKEN).get("/", {"Host": "render.example"}).status == 200


def test_other_origins_are_refused(server):
    assert server.render(BALL, headers={"Origin": server.url}).status == 200
    for origin in APP, "null", "http://127.0.0.1:1", f"{server.url}.evil.example":
        reply = server.render(BALL, headers={"Origin": origin})
        assert_problem(reply, 403, "foreign_origin", "--allow-origin")
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_the_page_works_behind_a_proxy_that_changes_the_host(server):
    headers = {"Origin": APP, "Sec-Fetch-Site": "same-origin"}
    assert server.render(BALL, headers=headers).status == 200


def test_named_origins_get_cors(start_server):
    server = start_server("--allow-origin", f"http://a.example:81, {APP}/",
                          "--allow-origin", "http://b.example", env=TOKEN)
    preflight = server.request("OPTIONS", "/v1/render", headers={
        "Origin": APP, "Access-Control-Request-Method": "POST"})
    assert preflight.status == 204
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for origin in APP, "http://a.example:81", "http://b.example":
        for headers, status in (BEARER, 200), ({}, 401):
            reply = server.render(BALL, headers={**headers, "Origin": origin})
            assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, origin)
            assert reply.headers["Vary"] == "Origin"
    assert server.render(BALL, headers={**BEARER, "Origin": f"{APP}.evil.example"}).status == 403


def test_a_star_names_every_origin(start_server):
    reply = start_server("--allow-origin", "*").render(BALL, headers={"Origin": APP})
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
