"""Differences between two models."""
import re

import numpy as np
import pytest

from work_folder import BLUE, RED, picture, textured

QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
SIDE = 120


def split(quads, flipped=False):
    quads = np.roll(quads, int(flipped), axis=1)
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def box(low, high, **how):
    corners = np.array([(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1])
                        for z in (low[2], high[2])], float)
    return split(corners[np.array(QUADS)], **how)


def subdivided(triangles, seed):
    """Each edge is cut somewhere, so that neighbours meet in T-junctions."""
    along = np.random.default_rng(seed).uniform(.2, .8, (len(triangles), 3, 1))
    cuts = triangles + (np.roll(triangles, -1, 1) - triangles) * along
    points = np.concatenate([triangles, cuts], 1)
    return points[:, [[0, 3, 5], [1, 4, 3], [2, 5, 4], [3, 4, 5]]].reshape(-1, 3, 3)


def obj(*parts, digits=9):
    points = np.concatenate(parts).reshape(-1, 3)
    return ("".join(f"v {x:.{digits}g} {y:.{digits}g} {z:.{digits}g}\n" for x, y, z in points)
            + "".join(f"f {i} {i + 1} {i + 2}\n" for i in range(1, len(points), 3)))


def stl(*parts):
    triangles = np.concatenate(parts)
    records = np.zeros(len(triangles), [("n", "<f4", 3), ("at", "<f4", (3, 3)), ("a", "<u2")])
    records["at"] = triangles
    return bytes(80) + np.uint32(len(triangles)).tobytes() + records.tobytes()


PLATE, PEG = box((0, 0, 0), (40, 20, 4)), box((5, 5, 4), (9, 9, 14))


def areas(work, before, after, *flags):
    """Added, removed, recoloured and hidden."""
    line = work.run("diff", before, after, *flags).stdout.split(";")[0]
    found = [float(number) for number in re.findall(r"\d[\d.e+-]*", line)]
    assert line.startswith("changed" if found else "unchanged")
    return pytest.approx(found + [0] * (4 - len(found)), rel=.03)


def paints(image):
    """Where the third panel is green, red and amber."""
    r, g, b, a = np.moveaxis(image[:SIDE, 2 * SIDE:], 2, 0)
    solid = a > 200
    return (solid & (g > r + 25) & (g > b + 10), solid & (r > g + 40) & (g < b + 10),
            solid & (r > b + 80) & (g > b + 50) & (r > g))


def draw(work, before, after, *flags):
    work.run("diff", before, after, "-o", "change.png", "--size", SIDE, *flags)
    return work.open("change.png")


@pytest.mark.parametrize("seed", range(4))
def test_other_triangles_and_rounding_are_no_change(work, seed):
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    model = np.concatenate([PLATE, PEG]) @ turn + 100
    finer = subdivided(subdivided(subdivided(model, seed), seed), seed)
    work.put({"a.stl": stl(model), "b.obj": obj(finer, digits=6),
              "c.stl": stl(subdivided(subdivided(model, seed + 9)[:, ::-1], seed))})
    for pair in ("a.stl", "b.obj"), ("b.obj", "a.stl"), ("b.obj", "c.stl"):
        assert areas(work, *pair) == [0, 0, 0, 0]


def test_a_warped_quad_may_be_split_either_way_but_a_low_pyramid_counts(work):
    quad = np.array([[(0, 0, 0), (9, 0, 1), (9, 9, 0), (0, 9, 1)]], float)
    base = np.array([(0, 0, 0), (9, 0, 0), (0, 9, 0)], float)
    pyramid = np.array([(base[i - 1], base[i], (3, 3, 1)) for i in range(3)])
    work.put({"a.stl": stl(split(quad)), "b.stl": stl(split(quad, True)),
              "c.stl": stl(base[None]), "d.stl": stl(pyramid)})
    assert areas(work, "a.stl", "b.stl") == [0, 0, 0, 0]
    assert areas(work, "c.stl", "d.stl").expected[1] == pytest.approx(40.5, .02)


def test_another_up_axis_is_no_change_but_a_turn_in_one_format_is(work):
    model = np.concatenate([PLATE, PEG]) - 3
    turned = model[..., [0, 2, 1]] * (1, 1, -1)
    work.put({"a.stl": stl(model), "b.obj": obj(turned), "c.stl": stl(turned),
              "d.obj": obj(turned[:12])})
    assert areas(work, "a.stl", "b.obj") == areas(work, "b.obj", "a.stl").expected == [0, 0, 0, 0]
    assert areas(work, "a.stl", "c.stl").expected[0] > 1000
    assert areas(work, "a.stl", "d.obj") == [0, 4 * 40 + 16, 0, 0]


@pytest.mark.parametrize("factor", [1.001, 2, 25.4])
@pytest.mark.parametrize("name, write", [("b.stl", stl), ("b.obj", obj)])
def test_a_scaled_part_is_changed(work, factor, name, write):
    work.put({"a.stl": stl(PLATE), name: write(PLATE * factor)})
    line = work.run("diff", "a.stl", name, "--exit-code", status=1).stdout
    assert f"before 40 x 20 x 4, 12 triangles; after {40 * factor:.5g} x" in line


def test_coarse_triangles_are_coloured_only_where_they_changed(work):
    work.put({"a.stl": stl(PLATE), "b.stl": stl(box((0, 0, 0), (50, 20, 4), flipped=True))})
    assert areas(work, "a.stl", "b.stl") == [2 * 200 + 2 * 40 + 80, 80, 0, 0]
    image = draw(work, "a.stl", "b.stl", "--views", "top", "--projection", "orthographic",
                 "--shadow=false")
    assert image.shape == (SIDE + SIDE // 12, 3 * SIDE, 4)
    before, after, change = (np.nonzero(row > 127)[0] for row in image[60, :, 3].reshape(3, -1))
    assert before[0] == after[0] and np.array_equal(after, change)
    assert len(np.setxor1d(np.nonzero(paints(image)[0][60]), np.setdiff1d(after, before))) <= 2


def test_it_looks_where_the_change_is_unless_told(work):
    work.put({"a.stl": stl(PLATE, box((15, 8, -1), (25, 12, -.1))), "b.stl": stl(PLATE)})
    work.put({"c.stl": stl(PLATE, box((15, 8, 4.1), (25, 12, 5)))})
    for name in "a.stl", "c.stl":
        image = draw(work, name, "b.stl")
        green, red, amber = paints(image)
        assert red.sum() > 150 and not green.any() and not amber.any()
        assert image[:SIDE, 2 * SIDE:][red][:, 1].mean() < 100
    image = draw(work, "a.stl", "b.stl", "--elevation", 40)
    assert image[:SIDE, 2 * SIDE:][paints(image)[1]][:, 1].mean() > 100


def test_a_hidden_change_is_reported_and_shines_through(work):
    work.put({"a.stl": stl(PLATE), "b.stl": stl(PLATE, box((10, 5, 1), (20, 15, 3)))})
    assert areas(work, "a.stl", "b.stl") == [280, 0, 0, 280]
    assert paints(draw(work, "a.stl", "b.stl"))[0].sum() > 200


def test_each_model_has_its_own_materials_and_maps(work):
    texels = np.tile(RED, (8, 8, 1))
    old = work.aside({**textured("a", "skin.png"), "skin.png": picture(texels)})
    work.put({**textured("a", "maps/moved.png"), "maps/moved.png": picture(texels)})
    assert areas(work, old / "a.obj", "a.obj") == [0, 0, 0, 0]
    texels[:4, :4] = BLUE
    work.put({"maps/moved.png": picture(texels)})
    assert areas(work, old / "a.obj", "a.obj") == [0, 0, 1, 0]
    rows, columns = np.nonzero(paints(draw(work, old / "a.obj", "a.obj", "--views", "front"))[2])
    assert len(rows) > 2000 and rows.max() <= 61 and columns.max() <= 61
    work.put({"a.mtl": "newmtl skin\nmap_Kd maps/moved.png\nNs 900\nKs 1 1 1\n"})
    assert areas(work, old / "a.obj", "a.obj") == [0, 0, 4, 0]


def test_a_model_cannot_read_the_others_folder(work):
    work.put({**textured("old/a", "../new/skin.png"), **textured("new/a", "skin.png"),
              "new/skin.png": picture(RED)})
    assert "outside" in work.run("diff", "old/a.obj", "new/a.obj", status=1).stderr


def test_scenes_are_compared_by_their_shapes(work):
    work.put({"a.scn": "cube\nsphere 5 0 0 1\n", "b.scn": "cube\ncolor 1 0 0\ncylinder\n"
              "translate 0 5 0\nsquare\ntranslate 0 0 7\n"})
    assert areas(work, "a.scn", "b.scn") == [4 * np.pi + 4, 4 * np.pi, 24, 0]


def test_statuses_and_outputs(work):
    work.put({"a.stl": stl(PLATE), "b.stl": stl(PLATE, PEG), "bad.obj": "f 1 2 3\n"})
    work.run("diff", "a.stl", "a.stl", "--exit-code")
    work.run("diff", "a.stl", "b.stl", "--exit-code", status=1)
    assert "bad.obj:1" in work.run("diff", "bad.obj", "a.stl", "--exit-code", status=2).stderr
    assert "gone.stl" in work.run("diff", "gone.stl", "a.stl", status=1).stderr
    assert "two" in work.run("diff", "a.stl", status=2).stderr
    assert work.names() == ["a.stl", "b.stl", "bad.obj"]
    piped = work.run("diff", "a.stl", "b.stl", "-o", "-", "--size", 48, text=False)
    assert piped.stdout == work.png("b.stl", "--against", "a.stl", "--size", 48)
    assert piped.stderr.startswith(b"changed")
    assert np.array_equal(draw(work, "a.stl", "b.stl", "--workers", 1),
                          draw(work, "a.stl", "b.stl", "--workers", 3))
    assert draw(work, "a.stl", "a.stl", "--views", 2).shape == (260, 360, 4)


def test_a_slight_change_counts_and_is_drawn_pale(work):
    work.put({"a.stl": stl(PLATE), "b.stl": stl(box((0, 0, 0), (40, 20, 4.02))),
              "c.stl": stl(box((0, 0, 0), (40, 20, 5)))})
    assert areas(work, "a.stl", "b.stl").expected[:2] == pytest.approx([800, 800], .01)
    (pale_red, pale_green), (red, green) = (
        draw(work, "a.stl", name, "--views", "top")[60, 300, :2] for name in ("b.stl", "c.stl"))
    assert 15 < pale_green - pale_red < 70 < green - red
