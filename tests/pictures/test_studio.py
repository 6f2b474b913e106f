"""The automatic camera and the studio look."""
from colorsys import rgb_to_hsv

import numpy as np
import pytest

from figures import box, globe, margins, share_off

QUAD = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
AXES = """studio
cube
color 1 0 0
translate 1 0 0
scale .8
cube
color 0 1 0
translate 0 1 0
scale .8
cube
color 0 0 1
translate 0 0 1
scale .8
"""


def thumbnail(server, model, material=None, files=(), **options):
    files = {"a.obj": model, **dict(files)}
    if material is not None:
        files["a.mtl"] = f"newmtl m\n{material}\n"
    return server.render(files, **{"size": 160, **options}).pixels("RGBA")


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
@pytest.mark.parametrize("frame", [(200, 200), (400, 100), (120, 300)])
@pytest.mark.parametrize("size", [(1, 1, 1), (30, 1, 2), (1, 9, 0), (1e-6, 2e-6, 9e-6),
                                  (1e7, 1e6, 1e7)])
def test_the_outline_is_centred_and_leaves_six_percent(server, size, frame, projection):
    reply = server.render({"a.obj": box(size)}, width=frame[0], height=frame[1], shadow="false",
                          projection=projection)
    left, right, top, bottom = margins(reply.pixels("RGBA")[..., 3] > 0)
    assert left == pytest.approx(right, abs=2.1 / frame[0])
    assert top == pytest.approx(bottom, abs=2.1 / frame[1])
    assert min(left, top) == pytest.approx(0.06, abs=1.1 / min(frame))


@pytest.mark.parametrize("shape", ["sphere", "cube", "square", "cone", "tapered_cylinder 2",
                                   "triangle 0 0 0 3 1 0 1 2 2", "obj a.obj"])
def test_a_scene_without_a_camera_is_framed_too(server, shape):
    scene = f"image 200 200\n{shape}\ntranslate 5 6 7\nrotate 50 1 2 3\nscale 1 2 .5\n"
    reply = server.render({"a.scn": scene, "a.obj": globe(8)}, background="transparent")
    left, right, top, bottom = margins(reply.pixels("RGBA")[..., 3] > 0)
    assert (left, top) == pytest.approx((right, bottom), abs=0.016)
    assert min(left, right, top, bottom) == pytest.approx(0.06, abs=0.006)


@pytest.mark.parametrize("options, colour", [
    ({"azimuth": 0, "elevation": 0}, (0, 0, 255)),
    ({"azimuth": 90, "elevation": 0}, (255, 0, 0)),
    ({"azimuth": 0, "elevation": 90}, (0, 255, 0)),
    ({"azimuth": 180, "elevation": 0, "up": "z"}, (0, 255, 0)),
    ({"azimuth": 90, "elevation": 0, "up": "z"}, (255, 0, 0)),
    ({"azimuth": 0, "elevation": 90, "up": "z"}, (0, 0, 255)),
])
def test_angles_choose_the_side(server, options, colour):
    scene = AXES + "lookat 0 0 -50 0 0 -99\n"
    picture = server.render({"a.scn": scene}, size=64, projection="orthographic", **options)
    assert tuple(picture.pixels()[32, 32]) == colour


def test_zoom_scales_the_outline(server):
    far = thumbnail(server, globe(16), zoom=0.5, shadow="false")
    assert margins(far[..., 3] > 0).min() == pytest.approx(0.28, abs=0.01)


@pytest.mark.parametrize("options, size", [
    ({}, (300, 200)), ({"width": 60}, (60, 40)), ({"height": 60}, (90, 60)),
    ({"size": 30}, (30, 20)), ({"width": 7, "height": 9}, (7, 9)), ({"size": 1}, (1, 1)),
])
def test_sizes_keep_the_aspect(server, options, size):
    picture = server.render({"a.scn": "image 300 200\nsphere\n"}, **options).pixels()
    assert picture.shape[1::-1] == size


def test_edges_are_smooth_and_unfringed(server):
    scene = "studio\nmodel a.obj\ncolor .2 .5 .6\n"
    picture = server.render({"a.scn": scene, "a.obj": globe(24)}, size=160,
                            shadow="false").pixels("RGBA")
    alpha = picture[..., 3]
    assert len(np.unique(alpha)) >= 15
    assert abs(picture[alpha > 0][:, :3] - (124, 188, 203)).max() <= 1


def test_the_contact_shadow_is_faint_black_and_fades_before_the_edge(server):
    plain = thumbnail(server, box((3, 1, 3)), shadow="false")
    picture = thumbnail(server, box((3, 1, 3)))
    shadow = picture[plain[..., 3] == 0]
    assert shadow[:, :3].max() == 0 and 30 < shadow[:, 3].max() < 160
    assert picture[[0, -1], :, 3].max() == picture[:, [0, -1], 3].max() == 0
    assert picture[:20, :, 3].max() == plain[:20, :, 3].max()


def test_a_background_colour_lies_under_the_same_picture(server):
    clear = thumbnail(server, globe(16))
    alpha = clear[..., 3:] / 255
    expected = clear[..., :3] * alpha + np.array([0x12, 0x80, 0xfe]) * (1 - alpha)
    picture = thumbnail(server, globe(16), background="1280fe")
    assert tuple(picture[0, 0]) == (0x12, 0x80, 0xfe, 255)
    assert share_off(picture[..., :3], expected) == 0


def test_white_does_not_clip_and_black_keeps_its_form(server):
    white, black = (thumbnail(server, globe(24), material, shadow="false")
                    for material in ("Kd 1\nKs 1\nNs 200", "Kd 0"))
    solid = white[..., 3] == 255
    assert 235 < white[solid][:, :3].max() < 255
    assert np.ptp(black[solid][:, 0]) > 20 and black[solid][:, 0].max() < 64


def test_a_texture_keeps_its_colour(server):
    """The light is white. The tone map then takes off a grey, which keeps the hue."""
    files = {"a.ppm": "P3 1 1 255 200 100 40"}
    scene = {"a.scn": "studio\nmtllib a.mtl\nusemtl m\nmodel a.obj\n", **files}
    matte = thumbnail(server, QUAD, "Kd 1\nmap_Kd a.ppm", scene, tonemap="none")[80, 80, :3]
    assert matte / matte[0] == pytest.approx([1, 0.5, 0.2], abs=0.04)
    colour = thumbnail(server, QUAD, "Ka 1\nKs .5\nNs 10\nmap_Kd a.ppm", files)[80, 80, :3]
    assert 170 < colour[0] < 215
    assert rgb_to_hsv(*colour)[0] * 360 == pytest.approx(22.5, abs=3)


def test_corners_are_darker_and_free_of_noise(server):
    room = "v 0 1 0\nv 1 1 0\nv 1 0 0\nv 0 0 0\nv 0 1 .1\nv 1 1 .1\nf 1 2 3 4\nf 1 5 6 2\n"
    picture = thumbnail(server, room, size=512, azimuth=0, elevation=0, projection="orthographic")
    wall = picture[34:478, 150:360, 0]
    assert wall[:5].mean() < wall[200:205].mean() - 30
    assert abs(np.diff(wall, 2, axis=1)).max() <= 2
    assert (wall - np.linspace(wall[:, 0], wall[:, -1], wall.shape[1], axis=1)).std() < 1


def test_a_scenes_own_light_and_background_win(server):
    scene = "studio\nbackground 0 0 1\nsun 1 1 1  1 0 0\nmodel a.obj\n"
    picture = server.render({"a.scn": scene, "a.obj": globe(16)}, size=64).pixels("RGBA")
    assert tuple(picture[0, 0]) == (0, 0, 255, 255)
    assert picture[24, 32, 0] > 100 and picture[24, 32, 1] == 0


@pytest.mark.parametrize("material", ["Kd .8\nKs .9\nNs 300\nillum 3", "Kd 1\nKe 5 5 5"])
def test_reflections_and_glow_do_not_clip_either(server, material):
    assert 235 < thumbnail(server, globe(24), material)[..., :3].max() < 255


def test_the_page_shows_through_glass(server):
    glass = "Kd 0\nTf 1\nNi 1.5\nillum 7"
    assert thumbnail(server, globe(24), glass)[80, 80, 3] < 64
    assert thumbnail(server, globe(24), glass, background="00ff00")[80, 80, 1] > 190


def test_a_model_without_size_casts_no_shadow(server):
    assert thumbnail(server, "v 1 2 3\nf 1 1 1\n")[..., 3].max() == 0
