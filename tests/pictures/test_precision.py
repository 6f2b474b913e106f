"""No acne, leaks or facets, at any size and distance."""
import numpy as np
import pytest

from figures import box, globe, share_off, vertices

MATTE = "newmtl matte\nKa .2\nKd .8\nnewmtl glass\nTf .9 .6 .6\nKs .1\nNs 50\nNi 1.4\n"
SHAPES = ["sphere", "cube", "cone", "cylinder", "square", "obj box.obj", "obj globe.obj"]


def words(*values):
    return " ".join(repr(float(x)) for value in values for x in np.ravel(value))


def draw(server, lines, files=(), mode="RGB", **options):
    text = "\n".join(["image 160 120", "mtllib a.mtl", "usemtl matte", *lines, ""])
    files = {"a.scn": text, "a.mtl": MATTE, "box.obj": box(), "globe.obj": globe(12), **dict(files)}
    return server.render(files, **{"samples": 1, **options}).pixels(mode)


def assert_no_acne(picture):
    """For a lit grey shape on red: nothing is black but perhaps the very outline."""
    shape = picture[..., 0] == picture[..., 1]
    inner = np.all([np.roll(shape, step, axis) for step in (-1, 1) for axis in (0, 1)], 0)
    assert inner.mean() > 0.03 and picture[inner].min() > 0


def still_life(scale, shift):
    def at(*point):
        return words(np.multiply(point, scale) + shift)

    lines = [f"lookat {at(0.3, 4, 9)} {at(0, 0, 0)}", f"light {at(-5, 6, 3)} 1 1 1",
             "ambient .5 .5 .5", "plane", f"translate {at(0, -1, 0)}", "rotate -87 1 0.1 0"]
    for index, shape in enumerate(SHAPES):
        lines += [f"usemtl {'glass' if index % 3 == 0 else 'matte'}", shape,
                  f"translate {at(index % 4 * 2.2 - 3.3, 0, index // 4 * -3)}",
                  "rotate 40 1 2 3", f"scale {scale * 0.8!r}"]
    return lines


@pytest.mark.parametrize("scale, shift", [(1e-9, 0), (1e-4, 0), (1e5, 0), (1e10, 0), (1, 3e6)])
def test_size_and_place_do_not_change_the_picture(server, scale, shift):
    assert share_off(draw(server, still_life(scale, shift)), draw(server, still_life(1, 0))) < 0.002


@pytest.mark.parametrize("floor", [
    "sphere 0 -1000001 0 1000000",
    "cube\ntranslate 0 -2 0\nscale 1e6 1 1e6",
    "square\ntranslate 0 -1 0\nrotate -90 1 0 0\nscale 1e6",
    "triangle -1e6 -1 1e6  1e6 -1 1e6  0 -1 -1e6",
    "cylinder\ntranslate 0 -2 0\nrotate -90 1 0 0\nscale 1e5 1e5 1",
])
def test_a_vast_floor_catches_a_small_shadow_as_a_plane_does(server, floor):
    lines = ["lookat 0 4 5 0 -1 0", "sun 2 2 1 1 1 1", "sphere 0 -0.5 0 0.5"]
    expected = draw(server, [*lines, "plane\ntranslate 0 -1 0\nrotate -90 1 0 0"])
    assert share_off(draw(server, [*lines, floor]), expected) < 0.002


@pytest.mark.parametrize("camera", ["lookat 0 0 5000 0 0 0 0 1 0 0.04",
                                    "lookat 0 0 100000 0 0 0\northographic 4"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_far_camera_sees_no_acne(server, camera, shape):
    lines = [camera, "background 1 0 0", "sun 0 0 1 1 1 1", "ambient 0 0 0", shape,
             "rotate 50 1 2 0"]
    assert_no_acne(draw(server, lines))


def test_a_far_camera_keeps_a_close_shadow(server):
    lines = ["sun 1 0 1 1 1 1", "orthographic 4", "plane", "square\ntranslate 0 0 0.1"]
    near, far = (draw(server, [f"lookat 0 0 {z} 0 0 0", *lines]) for z in (3, 1e5))
    assert (near.max(2) == 0).mean() > 0.005
    assert share_off(far, near) < 0.002


def test_slivers_show_no_acne(server):
    count = 2000
    rim = [(np.cos(a), np.sin(a), 0) for a in np.arange(count) * 2 * np.pi / count]
    fan = vertices(rim) + "".join(f"f 1 {i} {i + 1}\n" for i in range(2, count))
    picture = draw(server, ["background 1 0 0", "sun 1 1 1 1 1 1", "obj fan.obj\nrotate 50 1 2 3"],
                   {"fan.obj": fan})
    assert_no_acne(picture)


@pytest.mark.parametrize("room", ["cube", "sphere", "obj globe.obj",
                                  "obj box.obj\nscale 2\ntranslate -.5 -.5 -.5"])
def test_no_light_leaks_into_a_closed_room(server, room):
    lights = [f"light {words(np.roll([3, -4, 2], i) * sign)} 9 9 9"
              for i in range(3) for sign in (1, -1)]
    assert draw(server, ["lookat 0 0 0 1 1 1 0 1 0 120", "background 1 1 1", *lights, room],
                samples=4).max() == 0


def test_a_smooth_mesh_has_no_faceted_shadow_edge(server):
    lines = ["lookat 0 0 4 0 0 0", "sun 1 0.3 0.2 1 1 1"]
    mesh, ball = (draw(server, [*lines, shape]) for shape in ("obj globe.obj", "sphere"))
    assert abs(mesh - ball)[35:85, 55:105].max() <= 12


def test_instances_look_like_copies(server):
    model = globe(40)
    places = [f"translate {x * 2.2} {y * 2.2} 0\nrotate {x * 40} 1 1 0\nscale {y - 0.4} 1 .8"
              for x in range(4) for y in range(3)]
    lines = ["light -3 9 9 1 1 1", "usemtl glass", "plane\ntranslate 0 0 -2\ncolor .5 .5 .5"]
    shared = [f"obj a.obj\n{place}" for place in places]
    own = [f"obj {i}.obj\n{place}" for i, place in enumerate(places)]
    files = {f"{name}.obj": model for name in ["a", *range(len(places))]}
    assert share_off(draw(server, lines + shared, files), draw(server, lines + own, files)) < 0.002


def test_samples_average_the_clamped_colour(server):
    lines = ["image 1 1", "lookat 0 0 5 0 0 0", "square\ncolor 9 .4 0\ntranslate 9 0 0\nscale 9"]
    for samples in (2, 4, 10, 256):
        assert draw(server, lines, samples=samples).tolist() == [[[128, 51, 0]]]
    assert draw(server, lines, mode="RGBA", samples=4, background="transparent").tolist() == [
        [[255, 102, 0, 128]]]


def test_a_distant_map_does_not_sparkle(server):
    checks = b"P5 64 64 255\n" + (np.indices((64, 64)).sum(0) % 2 * 255).astype(np.uint8).tobytes()
    files = {"a.mtl": "newmtl matte\nKa 1\nmap_Ka checks.pgm\n", "checks.pgm": checks}
    lines = ["lookat 0 -20 10 0 0 0 0 0 1", "plane"]
    assert draw(server, lines, files).std() > 30
    assert abs(draw(server, lines, files, samples=4) - 128).max() <= 2


def test_a_ray_tree_is_cut_short_and_layers_are_counted(server):
    files = {"a.mtl": "newmtl matte\nKs 3\nTf 1\nNi 1.2\nnewmtl veil\nd .001\n"}
    shells = [f"sphere 0 0 0 {radius}" for radius in range(1, 12)]
    before = server.metrics()["raypost_rays_total"]
    draw(server, ["image 1 1", "depth 32", "ambient 0 0 0", "lookat 0 .1 .5 0 0 0", *shells], files)
    assert 1000 < server.metrics()["raypost_rays_total"] - before <= 1 + 4096

    for count, seen in ((256, True), (257, False)):
        veils = [f"plane\ntranslate 0 0 {-i}" for i in range(count)]
        lines = ["image 1 1", "lookat 0 0 5 0 0 0", "usemtl veil", *veils,
                 "sphere 0 0 -999 1 1 1 1"]
        assert (draw(server, lines, files).min() > 0) == seen


FLOOR = "plane\nrotate -90 1 0 0\n"
RUG = "square\nrotate 20 0 1 0\nrotate -90 1 0 0\n"


@pytest.mark.parametrize("flush, apart", [
    ([FLOOR, RUG + "color 1 0 0"], [FLOOR, RUG + "color 1 0 0\ntranslate 0 0 .001"]),
    (["cube\ncolor 0 1 0\nscale 2 1 2\ntranslate 0 -1 0", RUG],
     ["cube\ncolor 0 1 0\nscale 2 1 2\ntranslate 0 -1 0"]),
    (["usemtl glass", "cube\ntranslate 0 1 0", "usemtl matte", FLOOR],
     ["usemtl glass", "cube\ntranslate 0 .5 0\nscale 1 1.5 1", "usemtl matte", FLOOR]),
    (["usemtl veil", RUG, "usemtl matte", RUG + "scale 2"], [RUG + "scale 2"]),
])
def test_surfaces_in_one_plane_do_not_fight(server, flush, apart):
    lines = ["lookat 2.1 3.3 6.2 0 0 0", "light -3 8 4 1 1 1", "ambient .5 .5 .5"]
    files = {"a.mtl": MATTE + "newmtl veil\nKd 1 0 0\nd .5\n"}
    assert share_off(draw(server, lines + flush, files), draw(server, lines + apart, files)) < 0.002


def test_a_coarse_smooth_mesh_stays_dark_in_a_closed_room(server):
    lines = ["lookat .9 .9 .9 0 0 0 0 1 0 90", "sun 1 2 -1 1 1 1", "cube\nscale 1.001", "obj a.obj"]
    assert draw(server, lines, {"a.obj": globe(4)}).max() == 0


@pytest.mark.parametrize("width", [511, 512, 513, 600])
def test_a_map_of_any_size_keeps_its_mean_from_afar(server, width):
    row = np.arange(width) >= width - 50
    band = f"P5 {width} 3 255\n".encode() + (np.tile(row, 3) * 255).astype(np.uint8).tobytes()
    files = {"a.mtl": "newmtl matte\nKa 1\nmap_Ka band.pgm\n", "band.pgm": band}
    picture = draw(server, ["lookat 0 0 5000 0 0 0", "plane"], files, samples=4)
    assert abs(picture - 255 * row.mean()).max() < 2.5


def test_a_distant_cut_out_does_not_sparkle(server):
    files = {"a.mtl": "newmtl matte\nKa 1\nmap_d bars.pgm\n", "bars.pgm": "P2 4 1 1  1 0 0 0\n"}
    picture = draw(server, ["lookat 0 0 900 0 0 0", "plane"], files, samples=4)
    assert abs(picture - 64).max() <= 2
