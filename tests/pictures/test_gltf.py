"""glTF models as users send them. Unlit materials show the reader's work without the light's."""
import base64
import gzip
import io
import json
import random

import numpy as np
import pytest
from PIL import Image

from figures import share_off
from support import ROOT
from support.gltf import Gltf

SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
HALVES = [(0, 1, 2), (0, 2, 3)]
UVS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
RED, GREEN, BLUE, YELLOW = (200, 0, 0), (0, 200, 0), (0, 0, 200), (200, 200, 0)
FRONT = {"size": 32, "azimuth": 0, "elevation": 0, "projection": "orthographic", "shadow": "false"}


def quarters(format="PNG"):
    file = io.BytesIO()
    texels = np.uint8([[RED, GREEN], [BLUE, YELLOW]]).repeat(8, 0).repeat(8, 1)
    Image.fromarray(texels).save(file, format, lossless=True)
    return file.getvalue()


def unlit(model, color=(1, 1, 1), **pbr):
    return model.material({"baseColorFactor": [*color, 1], **pbr}, KHR_materials_unlit={})


def square(model, material, **attributes):
    return model.primitive(SQUARE, HALVES, attributes, material=material)


def textured(uvs=UVS, transform=None, **sampler):
    model = Gltf()
    texture = model.texture(quarters(), **sampler)
    if transform:
        texture["extensions"] = {"KHR_texture_transform": transform}
    model.node(mesh=model.mesh(square(model, unlit(model, baseColorTexture=texture),
                                      TEXCOORD_0=uvs)))
    return model


def draw(server, model, **options):
    return server.render({"a.glb": model.glb()}, **{**FRONT, **options}).pixels("RGBA")


def hue(pixel):
    return tuple(200 * int(level > 120) for level in pixel[:3])


def corners(picture):
    """The hues at the top left, top right, bottom left and bottom right."""
    return [hue(picture[y, x]) for y in (9, 22) for x in (9, 22)]


def test_every_packaging_gives_the_same_picture(server):
    model = textured()
    expected = draw(server, model)
    assert corners(expected) == [RED, GREEN, BLUE, YELLOW]
    for files in [{"a.gltf": model.embedded()},
                  {"a.gltf": "\ufeff" + model.embedded().replace("/", "\\/")},
                  {"a.gltf": model.text(uri="my%20d%C3%A4ta.bin"), "my däta.bin": model.binary},
                  {"a.gltf": model.text(uri="100%25.bin"), "100%25.bin": model.binary},
                  {"a.gltf": model.text(uri="https://example.com/a.bin"), "a.bin": model.binary},
                  {"a.glb.gz": gzip.compress(model.glb())},
                  {"wrong.obj": model.glb() + b"\n"}]:
        assert np.array_equal(server.render(files, **FRONT).pixels("RGBA"), expected), list(files)


@pytest.mark.parametrize("content_type", ["model/gltf+json", "application/json", "text/plain"])
def test_a_raw_body_may_be_gltf(server, content_type):
    reply = server.request("POST", "/v1/inspect", textured().embedded().encode(),
                           {"Content-Type": content_type})
    assert reply.json()["triangles"] == 2


@pytest.mark.parametrize("uvs, transform, sampler, expected", [
    (UVS, {"offset": [0.5, 0]}, {}, [GREEN, RED, YELLOW, BLUE]),
    (UVS, {"offset": [0, 0.5], "scale": [1, 0.5]}, {}, [BLUE, YELLOW, BLUE, YELLOW]),
    (UVS, {"rotation": np.pi / 2}, {}, [BLUE, RED, YELLOW, GREEN]),
    (UVS + 1, None, {"wrapS": 33648}, [GREEN, RED, YELLOW, BLUE]),
    (UVS + 1, None, {"wrapT": 33648}, [BLUE, YELLOW, RED, GREEN]),
    (UVS + 1, None, {"wrapT": 33071}, [BLUE, YELLOW, BLUE, YELLOW])])
def test_transforms_and_samplers_place_a_texture(server, uvs, transform, sampler, expected):
    assert corners(draw(server, textured(uvs, transform, **sampler))) == expected


def test_a_webp_texture_needs_no_fallback(server):
    model = textured()
    source = model.add("images", bufferView=model.view(quarters("WEBP")))
    model.json["textures"][0] = {"extensions": {"EXT_texture_webp": {"source": source}}}
    assert corners(draw(server, model)) == [RED, GREEN, BLUE, YELLOW]


def test_vertex_colours_are_linear(server):
    plain, painted = Gltf(), Gltf()
    plain.node(mesh=plain.mesh(square(plain, unlit(plain, (0.5, 0.2, 0.05)))))
    painted.node(mesh=painted.mesh(square(painted, unlit(painted), COLOR_0=[(0.5, 0.2, 0.05)] * 4)))
    assert share_off(draw(server, plain), draw(server, painted)) == 0


@pytest.mark.parametrize("scale", [1, -1])
def test_a_single_side_faces_forward_even_when_mirrored(server, scale):
    model = textured()
    model.json["nodes"][0]["scale"] = [scale, 1, 1]
    assert draw(server, model)[16, 16, 3] == 255
    assert draw(server, model, azimuth=180)[16, 16, 3] == 0
    model.json["materials"][0]["doubleSided"] = True
    assert draw(server, model, azimuth=180)[16, 16, 3] == 255


def test_a_variant_changes_the_materials(server):
    model = Gltf(extensions={"KHR_materials_variants": {"variants": [{"name": "Sea"},
                                                                     {"name": "Same"}]}})
    mappings = [{"material": unlit(model, (0, 0, 1)), "variants": [0]}]
    primitive = square(model, unlit(model, (1, 0, 0)))
    primitive["extensions"] = {"KHR_materials_variants": {"mappings": mappings}}
    model.node(mesh=model.mesh(primitive))
    assert [hue(draw(server, model, variant=name)[16, 16])
            for name in ("", "Sea", "Same")] == [RED, BLUE, RED]
    files = {"a.scn": "studio\nmodel a.glb\n", "a.glb": model.glb()}
    assert hue(server.render(files, variant="Sea", **FRONT).pixels()[16, 16]) == BLUE
    assert "choose among 'Sea', 'Same'" in server.render(files, variant="sky").json()["detail"]


def with_cameras():
    model = textured()
    close = model.add("cameras", name="Close", type="perspective",
                      perspective={"yfov": 0.5, "znear": 0.1, "aspectRatio": 2})
    plan = model.add("cameras", type="orthographic",
                     orthographic={"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9})
    model.node(camera=plan, translation=[0, 0, 3], rotation=[0, 0, 1, 0])
    model.node(children=[model.node(name="Rig", camera=close, translation=[0, 0, 0.5])],
               translation=[0.5, 0.5, 0])
    return model


def test_a_camera_is_chosen_by_name_or_number(server):
    files = {"a.glb": with_cameras().glb()}
    for name in "Close", "Rig", "0":
        picture = server.render(files, camera=name, size=32).pixels()
        assert picture.shape[:2] == (16, 32)
        assert {hue(pixel) for pixel in picture.reshape(-1, 3)} == {GREEN}
    picture = server.render(files, camera=1, size=32).pixels("RGBA")
    assert corners(picture) == [YELLOW, BLUE, GREEN, RED] and picture[..., 3].min() == 255
    refusal = server.render(files, camera=2).json()
    assert refusal["code"] == "bad_option" and "choose among 0 ('Close'), 1" in refusal["detail"]


def test_inspect_tells_what_the_model_offers(server):
    model = with_cameras()
    model.json["asset"]["generator"] = "By hand"
    model.json["nodes"][0]["scale"] = [2, 0.25, 1]
    report = server.inspect({"a.glb": model.glb()}).json()
    expected = {"format": "glTF", "exporter": "By hand", "dimensions": [4, 0.5, 0], "unit": "m",
                "cameras": ["Close", ""], "variants": [], "textures": ["images[0]"], "up": "y"}
    assert {key: report[key] for key in expected} == expected
    report = server.inspect({"a.scn": "sphere 0 0 0 1\n"}).json()
    assert (report["format"], report["unit"], report["dimensions"]) == ("scene", None, [2, 2, 2])


def test_points_alone_are_drawn_as_dots(server):
    model = Gltf()
    grid = [(x, y, 0) for x in range(12) for y in range(12)]
    model.node(mesh=model.mesh(model.primitive(grid, None, {"COLOR_0": [(0, 1, 0)] * len(grid)},
                                               mode=0, material=unlit(model))))
    picture = draw(server, model, size=160, strict="true")
    covered = picture[picture[..., 3] == 255]
    assert len(covered) >= len(grid) and {hue(pixel) for pixel in covered} == {GREEN}


def test_a_hundred_thousand_nodes_may_form_one_chain(server):
    model = Gltf()
    model.node(mesh=model.mesh(square(model, unlit(model))))
    for child in range(99_999):
        model.node(children=[child], translation=[1, 0, 0])
    assert server.inspect({"a.glb": model.glb()}).json()["bounds"]["max"] == [100_000, 1, 0]
    model.json["nodes"][0]["children"] = [99_999]
    assert "circle" in server.inspect({"a.glb": model.glb()}).json()["detail"]


ODD_VALUES = [0, 1, 2, 3, 5, 8, 5120, 5125, 2**31, 2**32 - 2, -1, 0.5, 1e-40, 3e38, -3e38, None,
              "", "VEC4", "SCALAR", "MAT4", True, [], [0], {}]


def places_in(value):
    """Every container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places_in(value[key])


def with_odd_values(seed, dice):
    size, is_glb = int.from_bytes(seed[12:16], "little"), seed.startswith(b"glTF")
    document = json.loads(seed[20:20 + size] if is_glb else seed)
    if is_glb:
        digits = base64.b64encode(seed[28 + size:]).decode()
        document["buffers"][0]["uri"] = f"data:;base64,{digits}"
    for container, key in dice.sample(list(places_in(document)), dice.randint(1, 2)):
        container[key] = dice.choice(ODD_VALUES)
    return json.dumps(document).encode()


@pytest.mark.parametrize("name", ["materials", "posed", "points", "draco", "meshopt"])
def test_any_value_anywhere_gives_a_picture_or_a_clear_error(server, name):
    seed, dice = (ROOT / "tests/fuzz/seeds/gltf" / name).read_bytes(), random.Random(name)
    statuses = {server.render({"a.gltf": with_odd_values(seed, dice)}, size=8).status
                for _ in range(60)}
    assert {200, 422} <= statuses <= {200, 413, 415, 422}
