"""What all formats have in common, and those that assimp reads."""
import base64
import gzip
import random
import zipfile

import numpy as np
import pytest

import model_files as files
from model_files import POINTS, WEDGES, X_UP, Z_UP, zipped
from support import Server, pixels, run
from work_folder import BLUE, GREEN, RED, hue, picture

each_format = pytest.mark.parametrize("extension", WEDGES)


def alike(a, b):
    return np.abs(a.astype(int) - b).mean() < 0.5


@pytest.fixture
def wedge(work):
    return work.aside({"a.obj": files.obj()}).see("a.obj", "--up", "y")


@each_format
def test_a_model_looks_the_same_however_it_comes(work, wedge, extension):
    name, content = f"a.{extension}", WEDGES[extension]
    ways = {name: content, f"{name}.gz": gzip.compress(content), "nameless": content,
            "misnamed.obj": content, "a.zip": zipped({f"inner/{name}": content}),
            "stored.zip": zipped({name: content}, zipfile.ZIP_STORED)}
    for way in work.put(ways) and ways:
        assert alike(work.see(way, "--strict"), wedge), way


def test_a_raw_body_is_known_by_its_content(wedge):
    with Server() as server:
        for extension, content in WEDGES.items():
            for body in content, gzip.compress(content):
                reply = server.request("POST", "/v1/render?size=48", body, {})
                assert alike(pixels(reply.body, "RGBA"), wedge), extension


@pytest.mark.parametrize("extension", sorted(set(WEDGES) - {"3mf"}))
def test_a_model_stands_upright_in_a_scene(work, extension):
    scene = "studio\nlookat 4 4 8 0 1 0\nmodel a.{}\n"
    work.put({f"a.{extension}": WEDGES[extension], "a.obj": files.obj(),
              "a.scn": scene.format(extension), "b.scn": scene.format("obj")})
    assert alike(work.see("a.scn"), work.see("b.scn"))


@pytest.mark.parametrize("extension, name, unit", [
    ("ply", "PLY", None), ("3mf", "3MF", "mm"), ("zae", "COLLADA", "m"), ("fbx", "FBX", "in")])
def test_inspect_names_the_format(work, extension, name, unit):
    report = work.put({f"a.{extension}": WEDGES[extension]}).inspect(f"a.{extension}")
    assert (report["format"], report.get("unit")) == (name, unit)
    assert report.get("exporter") == (unit and "Tests")


@each_format
def test_damage_gives_a_picture_or_an_error_and_the_run_goes_on(work, extension):
    content, dice, damaged = WEDGES[extension], random.Random(13), {}
    for i in range(12):
        copy = bytearray(content[:len(content) * i // 6])
        for _ in range(3 * (i > 6)):
            copy[dice.randrange(len(copy))] = dice.choice(content)
        damaged[f"{i}.{extension}"] = bytes(copy)
    errors = work.put(damaged).refusal(".", "--size", 8, "--out-dir", "out")
    assert f"0.{extension}" in errors and "6.png" in work.names("out")
    failures = [line for line in errors.splitlines() if ": warning: " not in line]
    for name in damaged:
        failed = any(line.startswith(name) for line in failures)
        assert (name.replace(extension, "png") in work.names("out")) != failed


def test_the_only_obj_is_the_main_file_beside_other_formats(work):
    work.put({"a.zip": zipped({"a.fbx": "", "a.obj": files.obj(), "a.dae": ""})})
    assert work.inspect("a.zip")["main"] == "a.obj"


def test_twins_in_a_folder_keep_their_extensions(work):
    work.put({"a.obj": files.obj(), "a.stl": files.stl(), "a.fbx": WEDGES["fbx"],
              "b.ply": WEDGES["ply"], "b.off": WEDGES["off"]})
    work.run("render", ".", "--size", 8, "--out-dir", "out")
    assert sorted(work.names("out")) == ["a.fbx.png", "a.png", "a.stl.png", "b.off.png", "b.png"]


def test_an_obj_loads_no_library_of_another_format(work):
    def libraries(name):
        return run("render", name, "-o", "-", cwd=work.path, env={"LD_DEBUG": "files"},
                   text=False).stderr

    loaded = libraries(work.put({"a.obj": files.obj()}) / "a.obj")
    assert b"libpng" in loaded and b"assimp" not in loaded and b"expat" not in loaded


@pytest.mark.parametrize("name, content", [
    ("a.dae", files.dae(Z_UP, "Z_UP")), ("a.dae", files.dae(X_UP, "\n X_UP")),
    ("a.dae", files.dae(Z_UP, "Z_UP").encode("utf-16")),
    ("a.fbx", files.fbx(Z_UP, up=(2, 1), front=(1, -1))), ("a.fbx", files.fbx(X_UP, up=(0, 1))),
    ("a.fbx", files.fbx(POINTS * [1, -1, -1], up=(1, -1), front=(2, -1))),
    ("a.ply", files.ply(points=Z_UP - [0, 0, 1], comment="Created by Blender"))], ids=range(7))
def test_the_files_own_axis_is_up(work, wedge, name, content):
    assert alike(work.put({name: content}).see(name), wedge)


def test_the_option_up_means_the_files_axis(work, wedge):
    assert alike(work.put({"a.dae": files.dae(up="Z_UP")}).see("a.dae", "--up", "y"), wedge)


@pytest.mark.parametrize("tool", ["Maya", "Blender 3.4"])
def test_a_colour_is_read_as_in_an_mtl(work, tool):
    work.put({"a.obj": "mtllib a.mtl\nusemtl a\n" + files.obj(),
              "a.mtl": f"# {tool}\nnewmtl a\nKd .8 .3 .1\n",
              "a.dae": files.dae(diffuse="\n .8 .3 .1", tool=tool),
              "a.fbx": files.fbx(diffuse=".8 .3 .1").replace("Tests", tool)})
    for name in "a.dae", "a.fbx":
        assert np.abs(work.see(name).astype(int) - work.see("a.obj", "--up", "y")).max() < 24


def test_images_beside_and_inside_a_model(work):
    work.put({"a.dae": files.dae(image="./my%20maps/a.png"), "my maps/a.png": picture(RED),
              "a.fbx": files.fbx(image="C:\\art\\a.png"),
              "b.fbx": files.fbx(image="a.png", content=base64.b64encode(picture(GREEN)).decode()),
              "a.zae": files.zae(files.dae(image="../maps/a.png"), {"maps/a.png": picture(BLUE)}),
              "c.dae": files.dae(image="gone.png")})
    assert [hue(work.see(name, "--strict", "--azimuth", 200))
            for name in ("a.dae", "a.fbx", "b.fbx", "a.zae")] == [RED, RED, GREEN, BLUE]
    assert "'gone.png' is missing" in work.refusal("c.dae")


def test_what_would_have_shown_gets_a_warning(work):
    layered = files.fbx(image="a.png").replace(' C: "OP",4,3, "DiffuseColor"', "".join(
        f' C: "OO",{texture},6\n' for texture in (4, 7)) + ' C: "OP",6,3, "DiffuseColor"')
    objects = ('Objects: {\n LayeredTexture: 6, "LayeredTexture::both", "" {\n }\n'
               ' Texture: 7, "Texture::dirt", "" {\n RelativeFilename: "b.png"\n }\n'
               ' Geometry: 8, "Geometry::", "NurbsSurface" {\n NurbsSurfaceVersion: 100\n }')
    work.put({"a.fbx": layered.replace("Objects: {", objects), "a.png": picture(RED)})
    warnings = work.run("render", "a.fbx", "--size", 8, "-o", "out.png").stderr
    assert "skipped 'b.png'" in warnings and "skipped NURBS" in warnings


def test_instances_follow_their_nodes(work):
    nodes = "<node><translate>3 0 0</translate>{}<node><translate>0 0 3</translate>{}</node></node>"
    work.put({"a.dae": files.dae(nodes=nodes), "a.obj": files.obj(
        [*POINTS + [3, 0, 0], *POINTS + [3, 0, 3]],
        files.FACES + [np.add(face, 5) for face in files.FACES])})
    assert alike(work.see("a.dae"), work.see("a.obj", "--up", "y"))


def test_a_skin_is_in_its_rest_pose(work, wedge):
    def source(name, array, values, stride, kind):
        return (f'<source id="{name}"><{array} id="{name}s" count="{stride}">{values}</{array}>'
                f'<technique_common><accessor source="#{name}s" count="1" stride="{stride}">'
                f'<param name="A" type="{kind}"/></accessor></technique_common></source>')

    stand_up = "1 0 0 0 0 0 1 0 0 -1 0 0 0 0 0 1"
    joint = '<input semantic="JOINT" source="#joint"'
    skin = f"""<library_controllers><controller id="skin"><skin source="#wedge">
        <bind_shape_matrix>{stand_up}</bind_shape_matrix>
        {source("joint", "Name_array", "bone", 1, "name")}
        {source("bind", "float_array", files.words(np.eye(4)), 16, "float4x4")}
        {source("weight", "float_array", "1", 1, "float")}
        <joints>{joint}/><input semantic="INV_BIND_MATRIX" source="#bind"/></joints>
        <vertex_weights count="5">{joint} offset="0"/>
        <input semantic="WEIGHT" source="#weight" offset="1"/><vcount>1 1 1 1 1</vcount>
        <v>{"0 0 " * 5}</v></vertex_weights></skin></controller></library_controllers>"""
    nodes = ('<node id="bone" sid="bone" name="bone" type="JOINT"/>'
             '<node><instance_controller url="#skin"/></node>')
    work.put({"a.dae": files.dae(Z_UP, nodes=nodes, libraries=skin)})
    assert alike(work.see("a.dae"), wedge)

    # Blender leaves the turn to the skin's parent.
    work.put({"b.dae": files.dae(
        Z_UP, tool="Blender", libraries=skin.replace(stand_up, files.words(np.eye(4))),
        nodes=nodes.replace("<node>", f"<node><matrix>{stand_up}</matrix>"))})
    assert alike(work.see("b.dae"), wedge)


def test_damage_is_named_by_its_place(work):
    work.put({"a.dae": files.dae().replace("</vertices>", "</vertex>")})
    assert "a.dae:6: the XML is damaged (mismatched tag)" in work.refusal("a.dae")
    work.put({"a.3ds": WEDGES["3ds"][:60], "a.fbx": files.fbx().replace("Objects: {", "Objects {")})
    assert "the chunk at byte 40 reaches past" in work.refusal("a.3ds")
    assert "line 15" in work.refusal("a.fbx")


@pytest.mark.parametrize("title, attributes, seen", [
    (b"COLOR=\x14\x14\xc8\xff", [0x001f, 0x001e], RED),
    (b"COLOR=\x14\x14\xc8\xff", 0x8000, BLUE),
    (b"STLB COLOR=\x14\xc8\x14\xff", 0, GREEN),
    (b"COLOR=\xff\xff\xff\xff", [0x801f, 0x801e], RED),
    (b"", [0x801f, 0x801e], BLUE),
    (b"VisCAM", 0xfc00, RED)])
def test_stl_colours(work, title, attributes, seen):
    work.put({"a.stl": files.stl(attributes, title)})
    assert hue(work.see("a.stl", "--azimuth", 200)) == seen


@pytest.mark.parametrize("junk", [0x2020, 0xcdcd, 0xffff, 0xbeef, range(6), [0x8123, 0x1234]])
def test_stl_junk_is_no_colour(work, wedge, junk):
    assert alike(work.put({"a.stl": files.stl(junk)}).see("a.stl"), wedge)
