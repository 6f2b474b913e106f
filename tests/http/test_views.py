"""Views, formats and differences over HTTP."""
import base64
import json

import pytest

from uploads import BALL, assert_problem
from wire import EVENTS

TRIANGLE = "mtllib a.mtl\nusemtl paint\nv 0 0 0\nv 4 0 0\nv 0 2 0\nf 1 2 3\n"
REVISIONS = {"old/a.obj": TRIANGLE, "old/a.mtl": "newmtl paint\nKd 1 0 0\n",
             "new/a.obj": TRIANGLE + "v 4 2 0\nf 2 4 3\n", "new/a.mtl": "newmtl paint\nKd 0 0 1\n"}


@pytest.mark.parametrize("format", ["png", "jpeg", "webp"])
def test_each_format_has_its_type_and_its_member(server, format):
    fields = {"format": format, "views": "front,top", "width": 20, "height": 10}
    reply = server.render({"a.scn": BALL}, fields=fields)
    assert reply.headers["Content-Type"] == f"image/{format}"
    assert reply.pixels().shape == (10, 40, 3) and "Raypost-Changed" not in reply.headers
    _, result = server.render({"a.scn": BALL}, headers=EVENTS, fields=fields).events()[-1]
    assert result["format"] == format and base64.b64decode(result[format]) == reply.body


def test_an_animated_jpeg_is_refused_before_the_files_are_read(server):
    assert_problem(server.render("spere", animate=2, format="jpeg"), 400, "bad_option")


def test_against_names_the_earlier_model(server):
    reply = server.render(REVISIONS, against="old/a.obj", size=48)
    assert reply.pixels().shape == (52, 144, 3) and reply.headers["Raypost-Changed"] == "true"
    facts = json.loads(reply.headers["Raypost-Difference"])
    assert [facts[f"{kind}_area"] for kind in ("added", "removed", "recolored", "hidden")] == (
        pytest.approx([4, 0, 4, 0], rel=.01))
    assert facts["before"] == {"dimensions": [4, 2, 0], "unit": None, "triangles": 1}
    _, result = server.render(REVISIONS, headers=EVENTS, against="old/a.obj").events()[-1]
    assert result["difference"] == facts and result["main"] == "new/a.obj"


def test_a_model_against_itself_and_against_nothing(server):
    reply = server.render(REVISIONS, against="old/a.obj", main="old/a.obj", size=8)
    assert reply.headers["Raypost-Changed"] == "false"
    assert "gone.obj" in server.render(REVISIONS, against="gone.obj").json()["detail"]
