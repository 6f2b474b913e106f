"""OBJ and STL as exporters write them: a quirky file gives the picture of its clean twin."""
import itertools
import math
import struct

import numpy as np
import pytest

from work_folder import CORNERS, MAPPING, RED, SQUARE, hue

PLAIN = CORNERS + "f 1 2 3 4\n"
TETRAHEDRON = [[(1, 1, 1), (1, -1, -1), (-1, 1, -1)], [(1, 1, 1), (-1, 1, -1), (-1, -1, 1)],
               [(1, 1, 1), (-1, -1, 1), (1, -1, -1)], [(1, -1, -1), (-1, -1, 1), (-1, 1, -1)]]


def soup(faces, after_vertex=""):
    """An OBJ in which no two faces share a vertex."""
    return "".join("".join(f"v {x!r} {y!r} {z!r}{after_vertex}\n" for x, y, z in face)
                   + "f " + " ".join(str(i - len(face)) for i in range(len(face))) + "\n"
                   for face in faces)


def roof(degrees, normals=None, before=""):
    """Two slopes that meet at a crease, which may be given `flat` or `smooth` normals."""
    c, s = math.cos(math.radians(degrees / 2)), math.sin(math.radians(degrees / 2))
    text = "".join(f"v {x * c} {y} {-abs(x) * s}\n" for x in (-1, 0, 1) for y in (-1, 1)) + before
    faces = (1, 3, 4, 2), (3, 5, 6, 4)
    if not normals:
        return text + "".join("f %d %d %d %d\n" % face for face in faces)
    text += f"vn {-s} 0 {c}\nvn 0 0 1\nvn {s} 0 {c}\n"
    picks = {"flat": ((1, 1, 1, 1), (3, 3, 3, 3)), "smooth": ((1, 2, 2, 1), (2, 3, 3, 2))}[normals]
    return text + "".join("f %d//%d %d//%d %d//%d %d//%d\n" % sum(zip(face, pick), ())
                          for face, pick in zip(faces, picks))


def split_seam(text):
    """The roof's second slope gets copies of the ridge's vertices."""
    ridge = "".join(text.splitlines(True)[2:4])
    return text.replace("f 3 5 6 4", ridge + "f 7 5 6 8")


NOTCHED = "v 2 0 0\nv 2 2 0\nv 1 .5 0\nv 0 2 0\nv 0 0 0\n"
TWINS = {
    "v/vt": (SQUARE, PLAIN),
    "v//vn": (CORNERS + "vn 0 0 1\nf 1//1 2//1 3//1 4//1\n", PLAIN),
    "v/vt/vn": (CORNERS + MAPPING + "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n", PLAIN),
    "v/vt/": (CORNERS + MAPPING + "f 1/1/ 2/2/ 3/3/ 4/4/\n", PLAIN),
    "negative indices": (CORNERS + "f -4 -3 -2 -1\nv 0 0 0\n", PLAIN),
    "concave polygon": (NOTCHED + "f 1 2 3 4 5\n", NOTCHED + "f 1 2 3\nf 3 4 5\nf 5 1 3\n"),
    "soft crease": (roof(24), roof(24, "smooth")),
    "broad faces": (roof(35), roof(35, "flat")),
    "hard crease": (roof(45), roof(45, "flat")),
    "s off": (roof(35, before="s off\n"), roof(35, "flat")),
    "s 1": (roof(80, before="s 1\n"), roof(80, "smooth")),
    "seam": (split_seam(roof(24)), roof(24, "smooth")),
    "NaN normal": (CORNERS + "vn nan -nan nan\nf 1//1 2//1 3//1 4//1\n", PLAIN),
    "zero normal": (CORNERS + "vn 0 0 0\nf 1//1 2//1 3//1 4//1\n", PLAIN),
    "mixed winding": (CORNERS + "f 1 2 3\nf 1 4 3\n", PLAIN),
    "mixed winding at a soft crease": (roof(24).replace("f 3 5 6 4", "f 3 4 6 5"), roof(24)),
    "colours to 255": (soup(TETRAHEDRON, " 255 51 0"), soup(TETRAHEDRON, " 1 .2 0")),
    "colours on another face only": (PLAIN + soup([[(0, 0, 0)] * 3], " 1 0 0"), PLAIN),
    "w": (soup(TETRAHEDRON, " 0.5"), soup(TETRAHEDRON)),
    "far from the origin": (soup((np.array(TETRAHEDRON) * 0.7 + 7654321.1).tolist()),
                            soup(TETRAHEDRON)),
    "lines, points and curves": (PLAIN + "l 1 2\np 1\ncstype bspline\nfoo\n", PLAIN),
    "empty usemtl": ("usemtl\n" + PLAIN, PLAIN),
    "unknown usemtl": ("usemtl gone\n" + PLAIN, PLAIN),
    "UTF-16 and CRLF": (PLAIN.replace("\n", "\r\n").encode("utf-16"), PLAIN),
}


def see(work, model, *flags, name="a.obj"):
    """From two sides, since some light leaves a crease unseen."""
    work = work.aside({name: model})
    return np.hstack([work.see(name, "--azimuth", azimuth, *flags) for azimuth in (35, -35)])


def assert_alike(first, second):
    """Equal but for rounding."""
    assert first[..., 3].max() == 255
    assert abs(first - second).max() <= 2


@pytest.mark.parametrize("quirk", TWINS)
def test_obj_twins(work, quirk):
    assert_alike(*(see(work, model) for model in TWINS[quirk]))


def test_the_twins_would_show_a_difference(work):
    assert abs(see(work, roof(24, "flat")) - see(work, roof(24, "smooth"))).max() > 5
    assert hue(work.put({"a.obj": soup(TETRAHEDRON, " 1 .2 0")}).see("a.obj")) == RED


@pytest.mark.parametrize("header", [None, b"made by a slicer", b"solid part"])
def test_stl_twins(work, header):
    wrong_normal = (0, 1, 0)
    if header:
        stl = struct.pack("<80sI", header, 4) + b"".join(
            struct.pack("<12fH", *itertools.chain(wrong_normal, *face), 0) for face in TETRAHEDRON)
    else:
        stl = "solid part\n" + "".join(
            "facet normal %d %d %d\nouter loop\n" % wrong_normal
            + "".join("vertex %d %d %d\n" % corner for corner in face) + "endloop\nendfacet\n"
            for face in TETRAHEDRON) + "endsolid\n"
    assert_alike(see(work, stl, name="a.stl"), see(work, soup(TETRAHEDRON), "--up", "z"))


def test_a_librarys_only_material_needs_no_usemtl(work):
    work.put({"a.obj": "mtllib a.mtl\n" + PLAIN, "a.mtl": "newmtl red\nKd 1 0 0\n"})
    assert hue(work.see("a.obj")) == RED


@pytest.mark.parametrize("extra, count", [("o a\ng b\n", 0), ("l 1 2\nl 2 3\np 1\n", 2),
                                          ("mtllib a.mtl\nusemtl gone\nf 1 2 3\n", 1)])
def test_what_is_skipped_gets_one_warning_a_kind(work, extra, count):
    work.put({"a.obj": PLAIN + extra, "a.mtl": "newmtl a\nnewmtl b\n"})
    assert len(work.inspect("a.obj")["warnings"]) == count


@pytest.mark.parametrize("model, start, words", [
    (CORNERS + "f 1 2 5\n", "a.obj:5: ", "5"),
    (CORNERS + "f -5 1 2\n", "a.obj:5: ", "-5"),
    (CORNERS + "l 1 2\n", "a.obj", "no faces"),
    ("v 0, 5, 0\n" + PLAIN, "a.obj:1: ", "comma"),
    (PLAIN + "v 1 2", "a.obj:6: ", "cut"),
])
def test_errors_name_the_cause(work, model, start, words):
    text = work.put({"a.obj": model}).refusal("a.obj")
    assert text.startswith(start) and words in text[len(start):]
