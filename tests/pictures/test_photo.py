"""The photo look against closed forms, and what the manual promises of it."""
import io
import math

import numpy as np
import pytest
from PIL import Image

from figures import box, globe
from support import Server
from support.gltf import Gltf

LINEAR = "photo\ngamma 1\nimage 16 16\n"
ABOVE = "lookat 0 .4 0  0 0 0  0 0 -1  1\n"
FLOOR = "newmtl floor\nKd .5 .5 .5\nusemtl floor\nplane\nrotate -90 1 0 0\n"
DARK = "ambient 0 0 0\n"
GLASS = "newmtl glass\nTf 1 1 1\nNi 1.5\n"
STILL_LIFE = f"""photo\nlookat 0 2 5 0 .6 0\nlight 3 5 2 .6 .6 .6\nradius .5\nsun -1 2 1 .3 .3 .3
ambient .2 .2 .2\nfocus 5 .1\n{GLASS}newmtl lamp\nKe 9 6 3\nnewmtl steel\nKd .9 .9 .9\nPm 1\nPr .3
newmtl veil\nKd 0 1 0\nd .5\nusemtl glass\nsphere -1 .6 0 .6\nusemtl lamp\nsphere 0 .2 1 .2
usemtl steel\nmodel a.obj\ntranslate 1 .6 0\nscale .6\nusemtl veil\nsquare\ntranslate 0 1 -1
{FLOOR}"""


def png(texels):
    file = io.BytesIO()
    Image.fromarray(np.uint8(texels)).save(file, "PNG")
    return file.getvalue()


def photo(server, scene, files=(), **options):
    return server.render({"a.scn": scene, **dict(files)}, **options).pixels("RGBA").astype(float)


def radiance(server, scene, files=(), **options):
    """The mean over a small picture that is neither denoised nor tone mapped."""
    options = {"samples": 128, "denoise": "false", "tonemap": "none", "shadow": "false", **options}
    return photo(server, LINEAR + scene, files, **options)[..., :3].mean((0, 1)) / 255


def patchy_sky():
    """Its bright parts are sampled. Returns it, and how bright it makes a white floor."""
    sky = np.full((64, 128, 3), 40)
    sky[6:14, 20:60] = sky[20:28, 90:120] = 255
    linear = ((sky[..., 0] / 255 + .055) / 1.055) ** 2.4
    edges = np.sin(np.minimum(np.arange(65) / 64, .5) * np.pi) ** 2
    return png(sky), linear.mean(1) @ np.diff(edges)


@pytest.mark.parametrize("material, least", [
    ("Kd 1 1 1", .99), ("Kd 1 1 1\nPr .3", .98), ("Kd 1 1 1\nPr 0\nPm 1", .99),
    ("Kd 1 1 1\nPr .8\nPm 1", .98), ("Kd 1 1 1\nPr .4\nPm 1\naniso .8", .93),
    ("Kd 1 1 1\nPr .6\nPc 1\nPcr .1", .95), ("Kd 1 1 1\nPr .6\nPs 1 1 1", .93),
    ("Tf 1 1 1\nNi 1.5", .98), ("Tf 1 1 1\nNi 1.5\nPr .4", .93), ("Kd 1 1 1\nd .4", .99)])
def test_white_things_vanish_in_a_furnace(server, material, least):
    scene = ("lookat 0 0 4 0 0 0 0 1 0 20\ndepth 32\nenvironment white.png .5\n"
             f"newmtl m\n{material}\nusemtl m\nsphere -.5 0 0 .5\nsphere .51 0 0 .5\n")
    found = radiance(server, scene, {"white.png": png(np.full((2, 4, 3), 255))},
                     background="environment")
    assert np.all((least < found / .5) & (found / .5 < 1.015))


@pytest.mark.parametrize("shape", ["sphere", "sphere\nscale 1 2 .6", "cube\nscale 1 .7 2",
                                   "tapered_cylinder .6\ntranslate 0 0 -.5", "model a.obj"])
@pytest.mark.parametrize("depth, bounces", [(1, 1.5), (32, 2)])
def test_the_inside_of_a_glowing_shape_sums_its_bounces(server, shape, depth, bounces):
    scene = (f"lookat 0 0 0 1 1 1 0 1 0 100\ndepth {depth}\n{DARK}"
             f"newmtl m\nKd .5 .5 .5\nKe .4 .3 .2\nusemtl m\n{shape}\n")
    found = radiance(server, scene, {"a.obj": globe(24)})
    assert found == pytest.approx(np.multiply([.4, .3, .2], bounces), rel=.012)


@pytest.mark.parametrize("lamp, share", [
    ("sphere 0 2 0 .5", 1 / 16),
    ("cylinder 0 2 0 0 2.1 0 .5", 1 / 17),
    ("square\ntranslate 0 2 0\nscale .5\nrotate 90 1 0 0",
     4 / math.pi / 17 ** .5 * math.atan(17 ** -.5))])
def test_a_floor_under_a_glowing_shape(server, lamp, share):
    scene = f"{ABOVE}{DARK}{FLOOR}newmtl lamp\nKd 0 0 0\nKe 20 20 20\nusemtl lamp\n{lamp}\n"
    assert radiance(server, scene) == pytest.approx([.5 * 20 * share] * 3, rel=.012)


def test_a_texture_glows_only_where_it_is_bright(server):
    scene = (f"{ABOVE}{DARK}{FLOOR}newmtl lamp\nKd 0 0 0\nKe 40 40 40\nmap_Ke a.png\nusemtl lamp\n"
             "square\ntranslate 0 2 0\nscale .5\nrotate 90 1 0 0\n")
    halves = png(np.repeat([[[255, 0, 0], [0, 0, 0]]], 64, 1))
    share = 2 / math.pi / 17 ** .5 * math.atan(17 ** -.5)
    assert radiance(server, scene, {"a.png": halves}) == pytest.approx([20 * share, 0, 0], abs=.015)


@pytest.mark.parametrize("light, expected", [
    ("light 0 2 0 1 1 1", 1), ("light 0 2 0 1 1 1\nfade 1.5", 9 / 16), ("ambient 1 1 1", 1),
    ("light 0 2 0 1 1 1\nradius 1.5", 2 / (1 + 1.25)), ("sun 1 1 0 1 1 1\nradius 5", .5 ** .5),
    ("light 0 2 0 1 1 1\nradius 1.5\nfade 2", 2 * 4 / 2.25 * (1 - 1 / 1.25)),
    ("light 0 2 0 1 1 1\nspot 1 0 0 40", 0),
    ("\n".join(f"sun {math.cos(i)} 1 {math.sin(i)} .2 .2 .2" for i in range(9)), 1.8 * .5 ** .5)])
def test_a_floor_under_lights(server, light, expected):
    found = radiance(server, f"{ABOVE}{light}\n{FLOOR}")
    assert found == pytest.approx([expected / 2] * 3, abs=.005)


@pytest.mark.parametrize("material, albedo", [("Kd .5 .5 .5", .5), ("Kd 1 1 1\nPr .5", 1)])
def test_a_floor_under_an_environment(server, material, albedo):
    sky, irradiance = patchy_sky()
    scene = f"{ABOVE}environment sky.png 2\n{FLOOR.replace('Kd .5 .5 .5', material)}"
    assert radiance(server, scene, {"sky.png": sky}) == pytest.approx(
        [2 * albedo * irradiance] * 3, rel=.015 if albedo < 1 else .04)


def test_what_a_pane_passes(server):
    """Of light that meets it squarely, with all that bounces between its faces: (1-R)/(1+R)."""
    pane = f"{GLASS}usemtl glass\ncube\ntranslate 0 1 0\nscale .3 .01 .3\n"
    wall = "newmtl glow\nKd 0 0 0\nKe .8 .8 .8\nusemtl glow\nplane\nrotate -90 1 0 0\n"
    seen = radiance(server, f"lookat 0 2 0 0 0 0 0 0 -1 1\n{DARK}{pane}{wall}")
    assert seen == pytest.approx([.8 * .96 / 1.04] * 3, abs=.005)
    lamp = "newmtl lamp\nKd 0 0 0\nKe 400 400 400\nusemtl lamp\nsphere 0 5 0 .25\n"
    for light in "sun 0 1 0 1 1 1\n", "sun 0 1 0 1 1 1\nradius 9\n", DARK + lamp:
        lit = radiance(server, f"{ABOVE}{light}{pane}{FLOOR}")
        assert lit == pytest.approx([.5 * .96 / 1.04] * 3, abs=.008)


def test_a_mirror_shows_a_round_light_but_the_camera_does_not(server):
    light = "lookat 0 0 0 0 0 -1 0 1 0 1\nbackground 0 0 0\nlight 0 0 {} .1 .1 .1\nradius 1\n"
    mirror = "newmtl m\nKd 1 1 1\nPm 1\nPr 0\nusemtl m\nsquare\ntranslate 0 0 -1\n"
    assert radiance(server, light.format(1) + mirror) == pytest.approx([.1 * 2 ** 2] * 3, abs=.005)
    assert not radiance(server, light.format(-3) + "sphere 9 0 0 1\n").any()


def test_a_back_face_is_invisible_to_the_camera_alone(server):
    model = Gltf()
    roof = [[-9, 1, -9], [9, 1, -9], [0, 1, 9]]
    veil = [[x, 1.5, z] for x, _, z in roof]
    clear = model.material({"baseColorFactor": [1, 1, 1, .004]}, alphaMode="BLEND",
                           doubleSided=True)
    model.node(mesh=model.mesh(model.primitive(roof, material=model.material()),
                               model.primitive(veil, material=clear)))
    scene = f"lookat 0 2 0 0 0 0 0 0 -1 1\n{{}}\nmodel a.glb\n{FLOOR}"
    files = {"a.glb": model.glb()}
    assert radiance(server, scene.format("light 0 .5 0 1 1 1"), files, depth=1) == pytest.approx(
        [.5] * 3, abs=.01)
    assert radiance(server, scene.format("sun 0 1 0 1 1 1"), files, depth=1).max() < .02


@pytest.mark.parametrize("options", [{}, {"exposure": 2}, {"samples": 3}, {"denoise": "false"}])
def test_an_unlit_colour_is_that_of_the_studio(server, options):
    scene = "image 24 24\nsphere\ncolor .9 .4 .02\n"
    made, expected = (photo(server, scene, look=look, **options) for look in ("photo", "studio"))
    assert np.array_equal(made[8:16, 8:16], expected[8:16, 8:16])


def test_the_floor_is_a_shadow_in_alpha_and_the_backdrop_shows_through_glass(server):
    cube = {"a.obj": box((1, 1, 1))}
    shaded, bare = (server.render(cube, look="photo", size=64, shadow=shadow).pixels("RGBA")
                    for shadow in ("true", "false"))
    floor = shaded[bare[..., 3] == 0]
    assert floor[:, 3].max() > 50 and np.median(floor[:, :3]) == 0
    assert not (shaded[[0, -1], :, 3].any() or shaded[:, [0, -1], 3].any())
    pane = f"photo\nimage 16 16\nlookat 0 0 3 0 0 0 0 1 0 9\n{DARK}{GLASS}usemtl glass\ncube\n"
    alpha = photo(server, pane, shadow="false")[..., 3]
    assert alpha.mean() == pytest.approx(255 * .08 / 1.04, abs=2)


@pytest.mark.parametrize("camera, focus, blur", [
    ("", 4, 0), ("", 2, 10), ("", 8, 5), ("orthographic 3.2\n", 2, 10)])
def test_an_edge_blurs_by_the_circle_of_confusion(server, camera, focus, blur):
    """A pixel is 1/20 wide at the edge, which is 4 away."""
    fov = 2 * math.degrees(math.atan(.4))
    scene = (f"photo\nimage 64 64\nlookat 0 0 4 0 0 0 0 1 0 {fov}\n{camera}focus {focus} .5\n"
             "square\ncolor 1 1 1\nscale 9\ntranslate 1 0 0\n")
    alpha = photo(server, scene, samples=32, denoise="false", shadow="false")[..., 3].mean(0) / 255
    across = np.clip((np.arange(64) - 31.5) / max(blur / 2, 1e-9), -1, 1)
    covered = .5 + (np.arcsin(across) + across * np.sqrt(1 - across ** 2)) / np.pi
    assert alpha == pytest.approx(covered, abs=.025)


def test_the_denoiser_takes_the_grain_and_leaves_the_texture(server):
    speckles = png(np.random.default_rng(1).integers(90, 255, (40, 40, 3)))
    scene = ("photo\nimage 48 48\nlookat 0 3 3 0 .3 0 0 1 0 28\nnewmtl m\nKd 1 1 1\nmap_Kd a.png\n"
             "usemtl m\nsquare\nscale 2\nrotate -90 1 0 0\nsphere 0 .5 0 .5\n")
    exact, raw, denoised = (
        photo(server, scene, {"a.png": speckles}, background="808080", samples=count, denoise=on)
        for count, on in ((512, "false"), (16, "false"), (16, "true")))
    assert (denoised - exact).std() < (raw - exact).std() / 1.6
    assert abs((denoised - exact)[..., :3].mean()) < 1


def test_bands_leave_no_seam(server):
    """A wide picture is made a few rows at a time. Far from its right edge, it is a narrow one."""
    def left_part(width):
        x = width / 2 - 24
        scene = (f"photo\nimage {width} 192\nlookat {x} 0 99 {x} 0 0\northographic 192\n"
                 "ambient .5 .5 .5\nsun 1 1 1 .5 .5 .5\nradius 20\nnewmtl m\nKd .8 .8 .8\n"
                 "usemtl m\ncube\nscale 16 90 1\nsphere 0 32 9 12\nsphere 0 -32 9 12\n")
        return photo(server, scene, samples=8, shadow="false")[:, :64]
    differing = np.abs(left_part(4096) - left_part(128)).max(2) > 1
    assert differing.sum(1).max() <= 2, "a seam would take a whole row, and rounding a stray path"


def test_workers_and_lanes_change_no_pixel(kernels):
    files = {"a.obj": globe(12)}
    made = {name: photo(each, STILL_LIFE, files, size=40) for name, each in kernels.items()}
    widest = list(made.values())[-1]
    for workers in 1, 5:
        with Server("--workers", workers, env={"RAYPOST_KERNEL": list(made)[-1]}) as other:
            assert np.array_equal(photo(other, STILL_LIFE, files, size=40), widest)
    assert np.array_equal(made.get("avx2", widest), widest)
    assert np.abs(made["baseline"] - widest).mean() < .1


def test_only_a_photo_takes_more_than_256_samples(server):
    scene = "photo\nimage 3 2\nsamples 4096\nsphere\n"
    assert server.inspect({"a.scn": scene}).json()["look"] == "photo"
    assert np.array_equal(photo(server, scene), photo(server, scene, samples=4096))
    assert np.array_equal(photo(server, scene, look="studio"),
                          photo(server, scene, look="studio", samples=256))
    refused = server.render({"a.scn": scene}, look="studio", samples=257)
    assert (refused.status, refused.json()["code"]) == (400, "bad_option")


@pytest.mark.parametrize("line, words", [
    ("samples 0", "1 to 4096"), ("samples 4097", "1 to 4096"), ("samples 1.5", "whole"),
    ("focus 0 0", "above 0"), ("focus 2 -1", "diameter"), ("focus 2 2.8", "diameter"),
    ("focus 2", "distance aperture"), ("photo 1", "alone")])
def test_a_mistake_is_named_with_its_line(server, line, words):
    problem = server.render({"a.scn": f"sphere\n{line}\n"}).json()
    assert (problem["file"], problem["line"]) == ("a.scn", 2) and words in problem["detail"]
