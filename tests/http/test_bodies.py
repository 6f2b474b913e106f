"""Forms, JSON and raw bodies, and the options in them."""
import base64
import json
import random

import pytest

from support import multipart
from uploads import BALL, RED, TETRAHEDRON, assert_problem, centre, png, textured, zipped

JSON = {"Content-Type": "application/json"}


def form(boundary, *parts, end="\r\n", before="", after="\r\n"):
    """Each part is its header lines, and then its content."""
    body = "".join(f"--{boundary}{end}{end.join(part[:-1])}{end}{end}{part[-1]}{end}"
                   for part in parts)
    return f"{before}{body}--{boundary}--{after}".encode()


def post_form(server, body, parameters="boundary=b", path="/v1/render"):
    return server.post(path, body, {"Content-Type": f"multipart/form-data; {parameters}"})


def named(parameters):
    return f"Content-Disposition: form-data; {parameters}"


SCENE = (named('name="scene"'), BALL)


@pytest.mark.parametrize("parameters, name", [
    ('name="f"; filename="modèle; 1.obj"', "modèle; 1.obj"),
    ('name="f"; filename="a%22b 100%25.obj"', 'a"b 100%25.obj'),  # browsers, curl, Node
    (r'name="f"; filename="a\"; b.obj"', 'a"; b.obj'),  # Go, and older curl
    ("name=f; filename=a.obj; filename*=utf-8''a.obj", "a.obj"),  # .NET
    ("name=f; filename=\"=?utf-8?B?w6kub2Jq?=\"; filename*=utf-8''%C3%A9.obj", "é.obj"),
    ('filename="models/a.obj"; name="files[]"', "models/a.obj"),
    (r'name="f"; filename="models\a.obj"', "models/a.obj"),
    ('NAME="f" ;FILENAME = "a.obj"', "a.obj")])
def test_file_names_as_clients_write_them(server, parameters, name):
    body = form("b", ("Content-Type: text/plain; charset=utf-8", named(parameters), TETRAHEDRON))
    assert post_form(server, body, path="/v1/inspect").json()["main"] == name


def test_a_form_as_dotnet_writes_it(server):
    boundary = "8d9b2a4e-6f1c-4b7a-9c3d-2e5f7a1b0c4d"
    body = form(boundary, (named("name=scene; filename=a.scn; filename*=utf-8''a.scn"), BALL),
                ("Content-Type: text/plain; charset=utf-8", named("name=width"), "24"))
    assert post_form(server, body, f'boundary="{boundary}"').pixels().shape == (24, 24, 3)


@pytest.mark.parametrize("parameters, body", [
    ("boundary=b; charset=utf-8", form("b", SCENE)),
    ("charset=UTF-8;BOUNDARY=b", form("b", SCENE)),
    ('boundary="a=b; c"', form("a=b; c", SCENE)),
    ("boundary=b", form("b", SCENE, end="\n", after="\n")),
    ("boundary=b", form("b", SCENE, before="preamble\r\n", after="\r\nepilogue")),
    ("boundary=b", form("b", SCENE, before="\r\n", after="")),
    ("boundary=b", form("b", SCENE).replace(b"--b\r", b"--b \t\r")),
    ("boundary=b", form("b", SCENE, (named('name="width"'), ""), (named('name="mtl"'), ""),
                        (named('name="other"'), ""), (named('name="f"; filename=""'), "")))])
def test_forms_of_every_shape_are_read(server, parameters, body):
    assert centre(post_form(server, body, parameters)) == RED


@pytest.mark.parametrize("parameters, body, words", [
    ("charset=utf-8", form("b", SCENE), "boundary"),
    ("boundary=c", form("b", SCENE), "boundary"),
    ("boundary=b", form("b"), "no file"),
    ("boundary=b", form("b", ("Content-Type: text/plain", BALL)), "neither a name"),
    ("boundary=b", form("b", (named('filename="a\0.scn"'), BALL)), "NUL"),
    ("boundary=b", form("b", ("Content-Transfer-Encoding: base64", *SCENE)), "Encoding")])
def test_malformed_forms_are_explained(server, parameters, body, words):
    assert_problem(post_form(server, body, parameters), 400, "bad_request", words)


def test_a_form_cut_short_is_never_rendered(server):
    body = form("b", SCENE, (named('name="width"'), "24"), after="")
    for size in range(len(body)):
        assert_problem(post_form(server, body[:size]), 400, "bad_request")


def test_file_content_arrives_exactly(server):
    """The texels are the bytes of a binary PPM, full of what looks like delimiters."""
    generator = random.Random(1)
    pieces = [b"\r\n--", b"\r\n--bx", b"--b\r\n", b"\n--b--x", b"\r", b"\r\n\r\n", b"\0"]
    for _ in range(40):
        texels = b"".join(b"y" + generator.choice(pieces) for _ in range(40))[-48:]
        files = {**textured("t.ppm"), "t.ppm": b"P6 4 4 255\n" + texels}
        body = multipart(files)[0].replace(b"raypost-test-5b0f1c9e7a", b"b")
        assert post_form(server, body).body == server.render(zipped(files)).body


@pytest.mark.parametrize("shift", range(-24, 4, 3))
def test_a_boundary_is_found_where_two_searches_meet(server, shift):
    files = {"filler.bin": bytes((1 << 20) - 80 + shift), "a.scn": BALL}
    assert centre(server.render(files)) == RED


def test_every_kind_of_body_gives_the_same_picture(server, call):
    files = textured()
    expected = server.render(files)
    assert centre(expected) == RED
    texts = {"scene": files["wall.scn"], "mtl": files["wall.mtl"]}
    texture = {"name": "wall.png", "base64": base64.encodebytes(png(RED)).decode()}
    listed = [{"name": name, "text": files[name]} for name in ("wall.scn", "wall.mtl")]
    archive = zipped(files)
    chunks = b"".join(b"1\r\n%c\r\n" % byte for byte in archive) + b"0\r\n\r\n"
    for reply in [server.render({"wall.png": png(RED)}, fields=texts),
                  server.render(json.dumps({**texts, "files": [texture]}), headers=JSON),
                  server.render(json.dumps({"files": [*listed, texture]}).encode("utf-8-sig"),
                                headers={"Content-Type": "Application/JSON; charset=utf-8"}),
                  server.render({"all.zip": archive}),
                  server.render(archive),
                  call(server).head({"Transfer-Encoding": "chunked"}).send(chunks).reply()]:
        assert reply.body == expected.body, reply


def test_material_text_wrapped_as_a_blob_is_still_the_mtl_field(server):
    body = form("b", (named('name="scene"; filename="blob"'), "usemtl red\nsphere\n"),
                (named('name="mtl"; filename="blob"'), "newmtl red\nKa 1 0 0\n"))
    assert centre(post_form(server, body)) == RED


def test_two_files_under_one_name_must_be_the_same(server):
    part = named('name="f"; filename="a.scn"')
    assert post_form(server, form("b", (part, BALL), (part, BALL))).status == 200
    reply = post_form(server, form("b", (part, BALL), (part, "cube\n")))
    assert_problem(reply, 400, "bad_request", "a.scn")


def test_fields_win_over_the_query(server):
    assert server.render({"a.scn": BALL}, width=20, height=10).pixels().shape == (10, 20, 3)
    reply = server.render({"a.scn": BALL}, fields={"width": 30}, width=20, height=10)
    assert reply.pixels().shape == (10, 30, 3)
    order = {"scene": BALL, "width": 30, "strict": True, "zoom": 0.1, "main": None,
             "background": "#0000ff"}
    picture = server.render(json.dumps(order), headers=JSON, width=20, height=10).pixels()
    assert picture.shape == (10, 30, 3) and list(picture[0, 0]) == [0, 0, 255]


def test_bad_options_say_what_is_allowed(server):
    assert_problem(server.render(BALL, samples=999), 400, "bad_option", "1 to 256")
    assert_problem(server.render(BALL, widht=9), 400, "bad_option", "width")
    assert_problem(server.render({"a": BALL}, fields={"look": "x"}), 400, "bad_option", "studio")
    for member in '"width": 1.5', '"zoom": 1e999', '"width": [1]', '"colour": {}':
        assert_problem(server.render(f'{{"scene": "sphere", {member}}}', headers=JSON),
                       400, "bad_option")


@pytest.mark.parametrize("body, words", [
    ("", "no file"), ("{}", "no file"), ("[]", "object"), ('{"scene": "sphere"', "valid JSON"),
    ('{"scene": "sphere"} x', "byte 21"), ('"', "valid JSON"), ("[" * 5000, "valid JSON"),
    ('{"scene": 1}', "strings"), (r'{"scene": "sphere\u0000cube"}', "NUL"),
    ('{"files": {}}', "array"), ('{"files": [1]}', "name"),
    ('{"files": [{"name": "a", "text": "", "base64": ""}]}', "either"),
    ('{"files": [{"name": "a", "base64": "data:,x"}]}', "base64")])
def test_malformed_json_is_explained(server, body, words):
    assert_problem(server.render(body, headers=JSON), 400, "bad_request", words)


def test_json_strings_may_hold_what_looks_like_json(server):
    scene = BALL + '# \\u0000 \\\\" ' + "[," * 70000 + "\n"
    assert centre(server.render(json.dumps({"scene": scene}), headers=JSON)) == RED


def test_a_body_sent_the_wrong_way_gets_advice(server):
    assert "application/json" in server.render(json.dumps({"scene": BALL})).json()["detail"]
    assert "multipart/form-data" in server.render(multipart({"a": "x"})[0]).json()["detail"]
    assert_problem(server.render(BALL, headers={"Content-Encoding": "br"}),
                   415, "unsupported_encoding")
