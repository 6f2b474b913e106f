"""Files as people really have them get the right picture with no options."""
import itertools
import math

import numpy as np
import pytest

from work_folder import BLUE, CORNERS, GREEN, MAPPING, RED, SQUARE, picture, textured

BOX_FACES = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]


def polygons(faces):
    return "".join("".join(f"v {x!r} {y!r} {z!r}\n" for x, y, z in face)
                   + "f " + " ".join(str(i - len(face)) for i in range(len(face))) + "\n"
                   for face in faces)


def box(low=(0, 0, 0), high=(1, 1, 1)):
    corners = list(itertools.product(*zip(low, high)))
    return polygons([corners[i] for i in face] for face in BOX_FACES)


def hills(side=12, step=1.0, origin=(0, 0, 0)):
    """Bent quads, with their heights in z."""
    def point(i, j):
        height = math.sin(i * 1.7) * math.cos(j * 2.3) / 2
        return tuple(round(start + step * at, 4) for start, at in zip(origin, (i, j, height)))
    return [[point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]
            for i in range(side) for j in range(side)]


def see(work, text, *options):
    return work.aside({"a.obj": text}).see("a.obj", *options).astype(int)


@pytest.mark.parametrize("text, up", [
    (box((-1, -1, 0), (1, 1, 3)), "z"),
    (box((-1, -1, -0.01), (1, 1, 0.3)), "z"),
    (box((-1, -0.4, 0), (1, 0.7, 0.6)), "y"),
    (box((-0.7, -0.3, 0), (0, 0.1, 0.8)), "y"),
    (box((-1, 0, -1), (1, 2, 1)), "y"),
    ("# Exported from 3D Builder\n" + box((3, 4, 0), (5, 9, 2)), "z"),
    ("o FreeCAD_logo\n" + box((3, 4, 0), (5, 9, 2)), "y"),
    (polygons(hills(step=5.0, origin=(0, -9, 300))), "z"),
    (polygons(hills(origin=(512000, 4100000, 30))), "z"),
    (polygons(hills(step=0.1, origin=(0, 1, 3))), "y"),
], ids=lambda value: value[:1])
def test_z_is_up_only_on_strong_evidence(work, text, up):
    assert work.put({"a.obj": text}).inspect("a.obj")["up"] == up


@pytest.mark.parametrize("up, turn", [
    ("x", lambda x, y, z: (y, -x, z)), ("-x", lambda x, y, z: (-y, x, z)),
    ("z", lambda x, y, z: (x, -z, y)), ("-z", lambda x, y, z: (x, z, -y)),
    ("-y", lambda x, y, z: (x, -y, -z))])
def test_any_axis_may_be_up(work, up, turn):
    faces = hills(3)
    turned = polygons([turn(*point) for point in face] for face in faces)
    difference = see(work, turned, "--up", up) - see(work, polygons(faces), "--up", "y")
    assert np.abs(difference).mean() < 0.5


@pytest.mark.parametrize("twin", [lambda face: face[::-1], lambda face: face[1:] + face[:1]])
def test_doubled_quads_leave_no_marks(work, twin):
    faces = hills(4)
    single, doubled = (see(work, "s off\n" + polygons(them), "--size", 128)
                       for them in (faces, faces + [twin(face) for face in faces]))
    assert (np.abs(single - doubled).max(2) > 24).mean() < 0.004


@pytest.mark.parametrize("speck", [
    [(300, 0, 0), (300.1, 0, 0), (300, 0.1, 0)], [(0, -1e7, 0), (1, -1e7, 0), (0, -1e7, 1)],
    [(1e14, 0, 1e14), (1e14, 1, 1e14), (1e14, 0, 1e14)]])
def test_specks_set_neither_frame_nor_floor(work, speck):
    work.put({"a.obj": box() + polygons([speck])})
    assert np.abs(work.see("a.obj") - see(work, box())).mean() < 0.5
    assert "stray faces" in work.refusal("a.obj", "--strict")


@pytest.mark.parametrize("other", [
    box((90, 0, 0), (91, 1, 1)), polygons([[(-90, 0, -90), (0, 0, 90), (90, 0, -90)]])],
    ids=["twin", "ground"])
def test_far_parts_and_wide_ground_are_no_specks(work, other):
    assert work.put({"a.obj": box() + other}).inspect("a.obj", "--strict")["bounds"]["max"][0] >= 90


@pytest.mark.parametrize("text", [
    CORNERS + "f 1/1/1 2/2/2 3/3/3 4/4/4\n", CORNERS + "vn 0 0 1\nf 1//0 2//1 3//1 4//0",
    CORNERS + MAPPING + "f 1/0 2/0 3/0 4/0\n", CORNERS + "usemap off\nlod 2\nf 1 2 3 4\n",
    "".join(" ".join(word + ",0" * (word != "v") for word in line.split()) + "\n"
            for line in CORNERS.splitlines()) + "f 1 2 3 4\n"], ids=range(5))
def test_what_is_not_needed_passes_strict(work, text):
    assert np.abs(see(work, text, "--strict") - see(work, CORNERS + "f 1 2 3 4\n")).max() <= 1


def test_a_loose_edge_passes_strict_but_many_do_not(work):
    work.put({"a.obj": box() + "l 1 9\n", "b.obj": box() + "l 1 9\n" * 9})
    work.run("render", "a.obj", "--strict")
    assert "skipped lines" in work.refusal("b.obj", "--strict")


def test_an_index_past_the_normals_is_a_warning(work):
    work.put({"a.obj": CORNERS + "vn 0 0 1\nf 1//1 2//2 3//1\n"})
    assert "a.obj:6: warning: a 'vt' or 'vn' index" in work.run("render", "a.obj").stderr


def test_each_face_takes_its_udim_tile(work):
    tiles = {1001: RED, 1002: GREEN, 1012: BLUE}
    text = "mtllib a.mtl\nusemtl skin\n"
    for i, (u, v) in enumerate([(0, 0), (1, 0), (1, 1)]):
        for x, y in (0, 0), (1, 0), (1, 1), (0, 1):
            text += f"v {x + i} {y} 0\nvt {x + u} {y + v}\n"
        text += "f -4/-4 -3/-3 -2/-2 -1/-1\n"
    work.put({"a.obj": text, "a.mtl": "newmtl skin\nmap_Kd skin.<UDIM>.png\n",
              **{f"skin.{tile}.png": picture(colour) for tile, colour in tiles.items()}})
    image = work.see("a.obj", "--strict", "--azimuth", 0, "--elevation", 0)
    assert list(image[24, [10, 24, 38], :3].argmax(1)) == [0, 1, 2]
    (work / "skin.1012.png").unlink()
    assert "'skin.1012.png' is missing" in work.refusal("a.obj")


def test_the_only_image_is_taken_with_a_warning(work):
    work.put({"a.obj": SQUARE, "skin.png": picture(RED)})
    assert "'skin.png', the only image" in work.refusal("a.obj", "--strict")
    assert work.put({"b.obj": SQUARE}).inspect("a.obj", "--strict")["textures"] == []


def test_an_unreadable_texture_is_told_with_model_and_line(work):
    message = work.put({**textured("a", "t.png"), "t.png": picture(RED)[:50]}).refusal("a.obj")
    assert message.startswith("a.mtl:2: ") and "'a.obj'" in message and "replace it" in message


def test_a_text_stl_cut_anywhere_in_a_facet_is_refused(work):
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
    ending = "endloop\nendfacet"
    for cut in range(len(ending)):
        work.put({"a.stl": f"solid a\n{facet}{ending}\n{facet}{ending[:cut]}"})
        assert "cut off" in work.refusal("a.stl")


def test_an_include_keeps_to_the_reach_and_gets_no_picture(work):
    work.put({"in/a.scn": "image 8 8\ninclude parts.scn\nuse it",
              "in/parts.scn": "define it\ncube\nend", "out.scn": "cube"})
    work.run("render", "in")
    assert [path.name for path in work.path.rglob("*.png")] == ["a.png"]
    assert "is missing" in work.put({"in/b.scn": "include ../out.scn"}).refusal("in/b.scn")
