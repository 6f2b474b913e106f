"""Progress as server-sent events."""
import base64
import json

import pytest

from support import read_folder, ROOT
from uploads import BALL, ENDLESS, ENDLESS_OPTIONS, assert_problem, textured
from wire import EVENTS, await_rest, logged


@pytest.mark.parametrize("size", [1, 2, 3, 250])
def test_the_result_holds_the_same_picture(server, size):
    files = read_folder(ROOT / "static/examples/maps")
    reply = server.render(files, headers=EVENTS, size=size, samples=1)
    assert reply.headers["Content-Type"] == "text/event-stream"
    *progress, (name, result) = reply.events()
    assert {name for name, _ in progress} == {"progress"} and name == "result"
    plain = server.render(files, size=size, samples=1)
    assert base64.b64decode(result["png"], validate=True) == plain.body
    assert list(result["timings"]) == ["parse", "build", "render"]


def test_the_result_tells_the_files_apart(server):
    files = {**textured(), "notes.txt": "x"}
    roles = {"main": "wall.scn", "look": "classic", "textures": ["wall.png"],
             "unused_files": ["notes.txt"]}
    assert server.render(files, headers=EVENTS).events()[-1][1].items() >= roles.items()


def test_the_result_holds_the_warnings(server):
    reply = server.render({"a.scn": BALL + "mtllib b.mtl\n"}, headers=EVENTS, missing="skip")
    warning, = reply.events()[-1][1]["warnings"]
    assert (warning["file"], warning["line"]) == ("a.scn", 3) and "b.mtl" in warning["detail"]


def test_a_failure_is_the_last_event(server):
    reply = server.render({"a.scn": "spere"}, headers=EVENTS)
    assert reply.status == 200
    assert reply.events()[-1] == ("error", server.render({"a.scn": "spere"}).json())
    assert logged(server, reply.headers["X-Request-Id"])["status"] == 422


def test_a_refusal_before_the_stream_has_its_own_status(server):
    assert_problem(server.render(BALL, headers=EVENTS, depth=0), 400, "bad_option")


def test_progress_comes_while_the_render_runs(server, call):
    with call(server).post_endless(EVENTS) as stream:
        data = (json.loads(line[5:]) for line in stream.begin_reply() if line.startswith(b"data:"))
        steps = (event for event in data if event["phase"] == "render" and event["done"])
        first, second = next(steps), next(steps)
        assert first["done"] <= second["done"] < second["total"]
    await_rest(server)


def test_the_time_limit_ends_the_stream(start_server):
    server = start_server("--time-limit", 0.3)
    name, problem = server.render(ENDLESS, headers=EVENTS, **ENDLESS_OPTIONS).events()[-1]
    assert (name, problem["code"]) == ("error", "time_limit")
