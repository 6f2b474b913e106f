"""The studio's light and glass, against what physics says."""
import numpy as np
import pytest

from figures import box, vertices


def radiance(light):
    """An equirectangular picture of grey light, as a Radiance file."""
    mantissa, exponent = np.frexp(light)
    texels = np.dstack([mantissa * 256] * 3 + [exponent + 128]).astype(np.uint8)
    head = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % light.shape
    return head.encode() + texels.tobytes()


def draw(server, lines, material, light=None, **options):
    """In linear light, with the alpha last."""
    files = {"a.mtl": f"newmtl m\n{material}\n"}
    lines = ["studio", "image 64 64", "lookat 0 0 4 0 0 0", "mtllib a.mtl", "usemtl m", *lines]
    if light is not None:
        files["a.hdr"] = radiance(light)
        lines.insert(0, "environment a.hdr")
    files["a.scn"] = "\n".join(["gamma 1", *lines])
    options = {"tonemap": "none", "shadow": "false", **options}
    return server.render(files, **options).pixels("RGBA") / 255


GREY = np.full((32, 64), 0.5)


@pytest.mark.parametrize("material", ["Kd 1", "Kd 1\nPr .3", "Kd 1\nPr .7\nPm 1",
                                      "Kd 1\nPr 0\nPm 1", "Kd 1\nPr .5\nPc 1", "Tf 1\nNi 1.5"])
def test_a_white_ball_vanishes_in_a_furnace(server, material):
    picture = draw(server, ["sphere"], material, GREY, background="environment")
    assert abs(picture[..., :3] - 0.5).max() < 0.02


def test_a_white_matte_surface_that_faces_a_white_light_is_white(server):
    for light in ("sun 0 0 1 .8 .8 .8", "light 0 0 9 .8 .8 .8"):
        assert draw(server, [light, "plane"], "Kd 1")[32, 32, 0] == pytest.approx(0.8, abs=0.004)


def test_each_stop_doubles_the_light(server):
    dim, bright = (draw(server, ["sphere"], "Kd .4", GREY, exposure=stops)[32, 32, 0]
                   for stops in (-1, 2))
    assert (dim, bright) == pytest.approx((0.1, 0.8), abs=0.004)


@pytest.mark.parametrize("light, shown", [(0.05, 0.0156), (0.5, 0.46), (1.04, 0.88), (3, 0.976)])
def test_the_tone_map_is_khronos_neutral(server, light, shown):
    picture = draw(server, ["ambient 0 0 0", "plane"], f"Ke {light}", tonemap="neutral")
    assert picture[32, 32, 0] == pytest.approx(shown, abs=0.003)


@pytest.mark.parametrize("target, place", [("9 0 0", (16, 32)), ("0 0 9", (16, 48)),
                                           ("0 0 -9", (16, 16)), ("-9 9 0", (8, 0))])
def test_the_environment_lies_as_in_blender(server, target, place):
    light = GREY / 4
    light[place[0] - 2:place[0] + 2, np.arange(place[1] - 2, place[1] + 2)] = 0.75
    picture = draw(server, [f"lookat 0 0 0 {target}", "sphere 0 -9 0 1"], "", light,
                   background="environment")
    assert picture[32, 32, 0] == pytest.approx(0.75, abs=0.004)


def test_a_sun_in_the_environment_casts_a_sharp_shadow(server):
    light = np.full((256, 512), 1 / 8)
    light[127:129, 447:449] = 4096  # halfway from +z to -x
    sun = 4 * 4096 * (2 * np.pi / 512) ** 2 / np.pi * np.sqrt(0.5)
    lines = ["orthographic 2", "plane", "square\ntranslate -4.5 0 4\nscale .5"]
    row = draw(server, lines, "Kd 1", light)[32, :, 0]
    assert row[:30] == pytest.approx(1 / 8, abs=0.01)
    assert row[34:] == pytest.approx(1 / 8 + sun, abs=0.01)


def test_an_endless_floor_is_evenly_lit(server):
    lines = ["lookat 0 3 7 0 .7 0 0 1 0 30", "sphere 0 .6 0 .3", "plane\nrotate -90 1 0 0"]
    assert np.ptp(draw(server, lines, "Kd .5")[-2, :, 0]) <= 0.02


def test_a_bubble_in_glass_spreads_what_lies_behind_it(server):
    """A rod behind a block looks as wide with a ball of the same glass in it."""
    def width(inner):
        lines = ["orthographic 1", "ambient 0 0 0", "background 0 0 0", "cube",
                 "usemtl inner", "sphere 0 0 0 .4",
                 "square\ncolor 1 1 1\ntranslate 0 0 -1.1\nscale .1 9 1"]
        row = draw(server, lines, f"Tf 1\nNi 1.5\nnewmtl inner\nTf 1\nNi {inner}")[32, 16:48, 0]
        return (row > 0.4).sum()

    assert width(1.5) == pytest.approx(0.2 * 64, abs=1.3)
    assert 0 < width(1) < 6


def test_a_thin_wire_is_unbroken(server):
    wire = vertices([(0, 0, 0), (0.003, 0, 0), (0.043, 1, 0), (0.04, 1, 0)]) + "f 1 2 3 4\n"
    picture = server.render({"a.obj": wire}, size=128, azimuth=0, elevation=0, up="y",
                            shadow="false").pixels("RGBA")
    assert picture[9:119, :, 3].sum(1).min() > 40


def test_a_groove_finer_than_the_occlusion_cache_shows(server):
    """It is one pixel wide and deep."""
    pixel = 1 / (0.88 * 128)
    parts = [((0.5, 1, 1), (0, 0, 0)), ((pixel, 1, 1 - pixel), (0.5, 0, 0)),
             ((0.5 - pixel, 1, 1), (0.5 + pixel, 0, 0))]
    files = {f"{i}.obj": box(*part) for i, part in enumerate(parts)}
    files["a.scn"] = "studio\n" + "".join(f"model {name}\n" for name in files)
    face = server.render(files, size=128, azimuth=0, elevation=0,
                         projection="orthographic").pixels()[20:108, :, 0].mean(0)
    assert face[60:68].min() < face[40] - 30
