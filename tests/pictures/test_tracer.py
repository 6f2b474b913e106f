"""Shadows, copies, ties, depth and the filtering of maps."""
import numpy as np
import pytest

from figures import globe, margins, vertices

LIBRARY = """newmtl white
Kd 1
newmtl glass
Tf .95
Ni 1.5
newmtl veil
d .1
newmtl red
Ke 1 0 0
newmtl green
Ke 0 1 0
newmtl mapped
Ka 1
Kd 1
map_Ka a.ppm
map_Kd a.ppm
"""


def draw(server, lines, files=(), **options):
    scene = "\n".join(["image 64 64", "mtllib a.mtl", "usemtl white", *lines, ""])
    files = {"a.scn": scene, "a.mtl": LIBRARY, **dict(files)}
    return server.render(files, **options).pixels("RGBA")


def grid(side):
    """The square from -1 to 1 at y = 1, in many quads."""
    steps = np.linspace(-1, 1, side + 1)
    first = [row * (side + 1) + column + 1 for row in range(side) for column in range(side)]
    return (vertices([(x, 1, z) for x in steps for z in steps])
            + "".join(f"f {i} {i + 1} {i + side + 2} {i + side + 1}\n" for i in first))


@pytest.mark.parametrize("look", ["classic", "studio"])
@pytest.mark.parametrize("gap", [0.02, 0.1])
def test_a_plate_of_the_same_mesh_stops_light(server, look, gap):
    top = 1 + gap
    plate = vertices([(-9, top, -9), (9, top, -9), (9, top, 9), (-9, top, 9)]) + "f -4 -3 -2 -1\n"
    lines = ["lookat 3 .9 0 0 .5 0 0 1 0 30", "sun 0 1 0 1 1 1", "model a.obj"]
    assert draw(server, lines, {"a.obj": globe(8)}, look=look)[..., 0].max() > 200
    assert draw(server, lines, {"a.obj": globe(8) + plate}, look=look)[..., 0].max() == 0


@pytest.mark.parametrize("first", ["model a.obj\ncolor 0 1 0", "usemtl white\nmodel a.obj"])
def test_a_copy_keeps_its_own_opacity(server, first):
    floor = ["lookat 0 .5 3 0 0 0", "sun 0 1 0 1 1 1", "plane\nrotate -90 1 0 0"]
    copies = [first + "\ntranslate 99 0 0", "usemtl veil\nmodel a.obj"]
    for order in (copies, copies[::-1]):
        assert draw(server, floor + order, {"a.obj": grid(100)})[32, 32, 0] == round(0.9 * 255)


def test_many_turned_copies_are_framed_by_their_hulls(server):
    copies = [f"model a.obj\ntranslate {i % 10 * 3} {i // 10 * 3} 0\nrotate {i + 1} 1 2 3"
              for i in range(100)]
    files = {"a.scn": "\n".join(["studio", *copies]), "a.obj": globe(30)}
    bounds = server.inspect(files).json()["bounds"]
    assert bounds["min"] == pytest.approx([-1, -1, -1], abs=0.02)
    assert bounds["max"] == pytest.approx([28, 28, 1], abs=0.02)
    covered = server.render(files, size=200, shadow="false").pixels("RGBA")[..., 3] > 0
    assert margins(covered).min() == pytest.approx(0.06, abs=0.006)


@pytest.mark.parametrize("side, colour", [(3, (255, 0, 0)), (-3, (0, 255, 0))])
def test_of_coincident_faces_the_one_turned_to_the_ray_shows(server, side, colour):
    model = "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nusemtl green\nf 3 2 1\nusemtl red\nf 1 2 3\n"
    picture = draw(server, [f"lookat 0 0 {side} 0 0 0", "model a.obj"], {"a.obj": model})
    assert tuple(picture[32, 32, :3]) == colour


PANES = ["lookat 0 0 8 0 0 0", "plane\ncolor 1 1 1\ntranslate 0 0 -2", "usemtl glass",
         *(f"cube\ntranslate 0 0 {z}\nscale 1 1 .05" for z in range(3))]


def test_a_wall_shows_through_three_panes(server):
    assert draw(server, ["ambient 0 0 0", *PANES])[32, 32, 0] == round(0.95 ** 3 * 255)


@pytest.mark.parametrize("depth", [1, 3, 16])
def test_running_out_of_depth_never_opens_the_alpha(server, depth):
    assert draw(server, ["studio", *PANES], depth=depth)[..., 3].min() == 255


@pytest.mark.parametrize("gamma", [1, 2.2, 0.5])
def test_gamma_leaves_maps_and_vertex_colours_as_they_are(server, gamma):
    files = {"a.ppm": "P3 1 1 255 128 64 32",
             "a.obj": "v -9 -9 0 128 64 32\nv 9 -9 0 128 64 32\nv 0 9 0 128 64 32\nf 1 2 3\n"}
    for shape in ("usemtl mapped\nplane", "model a.obj"):
        picture = draw(server, [f"gamma {gamma}", "lookat 0 0 3 0 0 0", shape], files)
        assert tuple(picture[32, 32, :3]) == (128, 64, 32)


@pytest.mark.parametrize("side", [100, 128, 255, 1024])
def test_texels_are_decoded_before_they_are_blended(server, side):
    checks = (np.indices((side, side)).sum(0) % 2 * 255).astype(np.uint8).tobytes()
    lines = ["studio", "lookat 0 0 3 0 0 0", "sun 0 0 1 1 1 1", "usemtl mapped\nsquare"]
    picture = draw(server, lines, {"a.ppm": f"P5 {side} {side} 255\n".encode() + checks},
                   tonemap="none")
    light = ((picture[16:48, 16:48, 0] / 255 + 0.055) / 1.055) ** 2.4
    assert light.mean() == pytest.approx(0.5, abs=0.025)
