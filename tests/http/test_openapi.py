"""The OpenAPI document against the option table and against real replies. `make lint` runs the
validator."""
import json
import re

import jsonschema
import pytest

from support import ROOT
from uploads import BALL, TETRAHEDRON, textured
from wire import EVENTS

DOCUMENT = json.loads((ROOT / "api/openapi.json").read_text())
SCHEMAS = DOCUMENT["components"]["schemas"]
OPTIONS = SCHEMAS["Options"]["properties"]
RESOLVER = jsonschema.RefResolver.from_schema(DOCUMENT)


def resolved(item):
    return RESOLVER.resolve(item["$ref"])[1] if "$ref" in item else item


def validate(instance, schema):
    rooted = {**schema, "components": DOCUMENT["components"]}
    jsonschema.Draft202012Validator(rooted).validate(instance)


def assert_documented(reply, method, path):
    response = resolved(DOCUMENT["paths"][path][method]["responses"][str(reply.status)])
    for name, header in response.get("headers", {}).items():
        assert name in reply.headers or not resolved(header)["required"]
    media_type = reply.headers.get_content_type()
    content = response["content"][media_type]
    if media_type.endswith("json"):
        validate(reply.json(), content["schema"])


def test_it_is_served_with_the_binarys_version(server):
    assert server.get("/openapi.json").json() == DOCUMENT
    assert DOCUMENT["info"]["version"] == server.get("/healthz").json()["version"]


def refusal(server, **option):
    """What the server says against an option, if anything."""
    problem = server.inspect({"a.scn": BALL}, **option).json()
    return problem["detail"] if problem.get("code") == "bad_option" else None


def test_it_has_the_options_of_the_table(server):
    listed = refusal(server, qqqqqqqq=1).rsplit("options are", 1)[1]
    assert set(re.findall(r"\w+", listed)) - {"and"} == set(OPTIONS)
    manual = (ROOT / "api/http.md").read_text()
    assert [name for name in OPTIONS if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("name", OPTIONS)
def test_an_option_takes_the_values_that_it_says(server, name):
    schema = OPTIONS[name]
    if schema["type"] in ("integer", "number"):
        step = 1 if schema["type"] == "integer" else 0.001
        for key, sign in ("minimum", -1), ("maximum", 1):
            inside, look = schema.get(key, sign * 5000), "photo" if name == "samples" else ""
            assert not refusal(server, look=look, **{name: inside})
            assert key not in schema or refusal(server, look=look, **{name: inside + sign * step})
        assert bool(refusal(server, **{name: 1.5})) == (schema["type"] == "integer")
    elif "pattern" in schema:
        for value in "transparent", "#a0B1c2", "a0b1c2", "a0b1c", "red":
            matches = re.match(schema["pattern"], value)
            assert (not matches) == bool(refusal(server, **{name: value}))
    elif words := schema.get("enum", ["false", "true"] * (schema["type"] == "boolean")):
        assert not any(refusal(server, **{name: word}) for word in words)
        allowed = re.search(r"(?:must be|takes) (.*), not", refusal(server, **{name: "?"}))[1]
        assert set(re.findall(r"-?\w+", allowed)) - {"or"} == set(words)


def test_it_has_every_code_of_the_server():
    source = "".join(path.read_text() for path in ROOT.glob("server/http/problem.[ch]"))
    codes = set(re.findall(r'\{[45]\d\d, "(\w+)"\}', source)) - {"internal"}  # never sent
    assert codes == set(SCHEMAS["Problem"]["properties"]["code"]["enum"])
    manual = (ROOT / "api/http.md").read_text()
    assert [code for code in codes if f"`{code}`" not in manual] == []


def test_its_example_is_a_valid_request(server):
    example, = SCHEMAS["Order"]["examples"]
    validate(example, SCHEMAS["Order"])
    reply = server.render(json.dumps(example), headers={"Content-Type": "application/json"})
    assert reply.status == 200


def test_real_replies_are_as_it_says(start_server):
    server = start_server("--max-upload", "8K")
    for path, operations in DOCUMENT["paths"].items():
        if "get" in operations:
            assert_documented(server.get(path), "get", path)
    statuses = set()
    for path in "/v1/render", "/v1/inspect":
        replies = [server.post(path, upload, size=8) for upload in (
            textured(), TETRAHEDRON, {"a.scn": "spere"}, {"a.scn": "mtllib b.mtl\n" + BALL}, b"",
            b"\0\1\2", bytes(9000))]
        replies += [server.post(path, {"a.scn": "mtllib b.mtl\n" + BALL}, missing="skip"),
                    server.post(path, BALL, {"Origin": "null"})]
        for reply in replies:
            assert_documented(reply, "post", path)
            statuses.add(reply.status)
    assert statuses >= {200, 400, 403, 413, 415, 422}


def test_real_events_are_as_it_says(server):
    schemas = {"progress": "Progress", "result": "Result", "error": "Problem"}
    events = [event for scene in ("mtllib b.mtl\n" + BALL, "spere")
              for event in server.render({"a.scn": scene}, headers=EVENTS, missing="skip").events()]
    assert {name for name, _ in events} == set(schemas)
    for name, data in events:
        validate(data, SCHEMAS[schemas[name]])


def test_a_catalogues_replies_are_as_it_says(server):
    for files in {"a.scn": BALL}, {"a.scn": BALL, "b.scn": "spere"}:
        assert_documented(server.post("/v1/catalog", files), "post", "/v1/catalog")
    *_, (_, result) = server.post("/v1/catalog", {"a.scn": BALL}, EVENTS).events()
    validate(result, SCHEMAS["CatalogResult"])
