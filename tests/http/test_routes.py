"""Each route's reply, errors as documents and as pages, the log and the metrics."""
import re

import pytest

from support import ROOT, read_folder
from uploads import BALL, RED, TETRAHEDRON, assert_problem, centre, textured
from wire import logged

HOSTILE = b'<b>"\x1b[31m\xff\xc3\xa9'


def test_a_render_is_a_png_with_its_timings(server):
    reply = server.render({"ball.scn": BALL})
    assert centre(reply) == RED
    assert reply.headers["Content-Type"] == "image/png"
    assert reply.headers["Raypost-Warning-Count"] == "0"
    assert re.fullmatch(r"parse;dur=[\d.]+, build;dur=[\d.]+, render;dur=[\d.]+",
                        reply.headers["Server-Timing"])


def test_inspect_tells_what_an_upload_holds(server):
    report = server.inspect({**textured(), "notes.txt": "hello"}, width=40).json()
    assert report.items() >= {"main": "wall.scn", "look": "classic", "width": 40, "height": 40,
                              "shapes": 1, "bounds": None, "textures": ["wall.png"],
                              "unused_files": ["notes.txt"], "warnings": []}.items()
    report = server.inspect({"t.obj": TETRAHEDRON}).json()
    assert (report["look"], report["triangles"]) == ("studio", 4)
    assert report["bounds"] == {"min": [0, 0, 0], "max": [1, 1, 1]}


def test_many_warnings_are_counted_but_the_headers_stay_small(server):
    scene = "".join(f"mtllib absent-é-{i}.mtl\n" for i in range(150)) + BALL
    reply = server.render({"a.scn": scene}, missing="skip")
    warnings = reply.headers.get_all("Raypost-Warning")
    assert reply.headers["Raypost-Warning-Count"] == "150"
    assert warnings[0].startswith("a.scn:1: ") and r"absent-\xC3\xA9-0.mtl" in warnings[0]
    assert 1500 < sum(len(f"Raypost-Warning: {text}\r\n") for text in warnings) <= 2048
    report = server.inspect({"a.scn": scene}, missing="skip").json()
    assert (len(report["warnings"]), report["warning_count"]) == (100, 150)
    assert_problem(server.render({"a.scn": scene}, missing="skip", strict="true"),
                   422, "strict_warning")


def test_an_error_names_its_file_and_line(server):
    problem = assert_problem(server.render({"a.scn": BALL + "spere\n"}), 422, "bad_content")
    assert (problem["file"], problem["line"]) == ("a.scn", 3)


def test_missing_files_are_listed(server):
    reply = server.render({"a.scn": "mtllib one.mtl two.mtl\n" + BALL})
    assert assert_problem(reply, 422, "missing_file")["missing"] == ["one.mtl", "two.mtl"]


def test_other_faults_have_their_own_codes(server):
    assert_problem(server.render({"a.scn": BALL, "b.scn": BALL}), 422, "ambiguous", "b.scn")
    assert_problem(server.render({"a.step": b"ISO-10303-21;"}), 415, "unsupported_type")
    assert_problem(server.get("/v2/render"), 404, "not_found")


@pytest.mark.parametrize("method, path, allowed", [
    ("GET", "/v1/render", "POST"), ("PUT", "/v1/inspect", "POST"),
    ("POST", "/healthz", "GET, HEAD"), ("DELETE", "/", "GET, HEAD")])
def test_a_wrong_method_is_told_the_right_one(server, method, path, allowed):
    reply = server.request(method, path, None if method == "GET" else b"body")
    assert_problem(reply, 405, "method_not_allowed")
    assert reply.headers["Allow"] == allowed


def test_uploaded_text_stays_text(server):
    scene = {"a.scn": b"usemtl " + HOSTILE + b"\nsphere\n"}
    assert "\\xFFé" in assert_problem(server.render(scene), 422, "bad_content")["detail"]
    page = server.render(scene, headers={"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"})
    assert (page.status, page.headers["Content-Type"]) == (422, "text/html; charset=utf-8")
    text = page.body.decode()
    assert "&#60;b&#62;&#34;\\x1B[31m\\xFFé" in text and "a.scn:1" in text and "/style.css" in text
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize("sequence", ["%C0%AF", "%ED%A0%80", "%F4%90%80%80", "%F8%88%80%80%80",
                                      "%E2%82", "%0D%0Aa:b"])
def test_json_is_valid_utf8_whatever_was_sent(server, sequence):
    reply = server.get(f"/{sequence}")
    assert_problem(reply, 404, "not_found")
    assert logged(server, reply.headers["X-Request-Id"])["status"] == 404


def test_every_static_file_is_served_and_can_be_cached(server):
    types = {"html": "text/html", "css": "text/css", "js": "text/javascript", "png": "image/png",
             "json": "application/json", "scn": "text/plain", "svg": "image/svg+xml",
             "glb": "model/gltf-binary"}
    for name, content in read_folder(ROOT / "static").items():
        reply = server.get(f"/{name}")
        assert reply.body == content
        assert reply.headers["Content-Type"].startswith(types.get(name.rsplit(".")[-1], "text/"))
        assert reply.headers["X-Content-Type-Options"] == "nosniff"
        again = server.get(f"/{name}", {"If-None-Match": reply.headers["ETag"]})
        assert (again.status, again.body) == (304, b"")
    assert server.get("/").body == server.get("/index.html").body
    assert server.get("/../Makefile").status == 404


def test_one_connection_serves_many_requests(server, call):
    connection = call(server)
    assert connection.post({"a.scn": BALL}).reply().status == 200
    assert connection.post({"a.scn": "nonsense"}).reply().status == 422
    assert connection.head({}, "/absent", "GET").reply().status == 404
    tag = connection.head({}, "/", "GET").reply().headers["ETag"]
    assert connection.head({"If-None-Match": tag}, "/", "GET").reply().status == 304
    assert connection.head({}, "/healthz", "GET").reply().json()["status"] == "ok"


def test_the_log_has_a_line_for_each_request_and_no_secrets(start_server):
    server = start_server(env={"RAYPOST_TOKEN": "s3cret-token"})
    headers = {"Authorization": "Bearer s3cret-token"}
    good = server.render({"a.scn": BALL}, headers={**headers, "X-Request-Id": "build-17"})
    bad = server.render({"a.scn": "confidential"}, headers={**headers, "X-Request-Id": 'a"b'})
    server.render({"a.scn": BALL}, access_token="s3cret-token")
    assert good.headers["X-Request-Id"] == "build-17"
    assert logged(server, "build-17").items() >= {"method": "POST", "path": "/v1/render",
                                                  "status": 200, "client": "127.0.0.1",
                                                  "bytes_out": len(good.body)}.items()
    assert re.fullmatch("[0-9a-f]{16}", bad.headers["X-Request-Id"])
    assert logged(server, bad.headers["X-Request-Id"])["code"] == "bad_content"
    assert server.stop() == 0
    assert len([entry for entry in server.log() if "request_id" in entry]) == 3
    assert "s3cret" not in server.log_text() and "confidential" not in server.log_text()


def test_metrics_count_requests_time_and_rays(start_server):
    server = start_server("--max-memory", "100M")
    for scene in BALL, BALL, "nonsense":
        server.render({"a.scn": scene})
    metrics = server.metrics()
    assert metrics['raypost_requests_total{status="200"}'] == 2
    assert metrics['raypost_requests_total{status="422"}'] == 1
    assert metrics['raypost_job_duration_seconds_bucket{le="+Inf"}'] == 3
    assert metrics['raypost_phase_seconds_total{phase="render"}'] > 0
    assert metrics["raypost_rays_total"] >= 2 * 16 * 16
    assert metrics["raypost_memory_limit_bytes"] == 100 << 20
