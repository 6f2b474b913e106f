"""Lights with a size, a cone or a falloff, and the lines that only abbreviate others."""
import numpy as np
import pytest

from figures import box, share_off

LOOKS = ["classic", "studio"]

# A white floor from above, 8 units across 64 pixels.
FLOOR = ("image 64 64\ncamera 0 .5 0 0 -1 0 0 0 -1 40\northographic 8\ngamma 1\n"
         "newmtl white\nKd 1\nusemtl white\nplane\nrotate -90 1 0 0\n")
X = (np.arange(64) + 0.5) / 8 - 4
R = np.hypot(X, X[:, None])


def floor_under(server, lines, look):
    return server.render({"a.scn": FLOOR + lines}, look=look, tonemap="none").pixels("RGB")[..., 1]


@pytest.mark.parametrize("look", LOOKS)
def test_a_light_fades_by_squares(server, look):
    picture = floor_under(server, "light 0 2 0 .8 .8 .8\nfade 2", look)
    assert np.abs(picture - 204 * (2 / np.hypot(R, 2)) ** 3).max() < 4


@pytest.mark.parametrize("look", LOOKS)
def test_a_spot_lights_its_cone(server, look):
    bare = floor_under(server, "light 0 3 0 1 1 1", look)
    spot = floor_under(server, "light 0 3 0 1 1 1\nspot 0 -1 0 90 .5", look)
    assert (spot[R > 3.1] == 0).all() and np.abs(spot - bare)[R < 1.1].max() <= 1
    assert (0 < spot[abs(R - 2.3) < 0.2]).all() and (spot < bare)[abs(R - 2.3) < 0.2].all()


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("light", ["sun 0 1 0 1 1 1\nradius 45", "light 0 1e3 0 1 1 1\nradius 1e3"])
def test_a_penumbra_is_wide_and_smooth(server, look, light):
    awning = "\nsquare\ntranslate -50 2 0\nrotate -90 1 0 0\nscale 50"
    picture = floor_under(server, light + awning, look)
    profile = picture.mean(0)
    assert profile[:14].max() == 0 and abs(profile[31:33].mean() / profile[-1] - 0.5) < 0.03
    assert (np.diff(profile[18:46]) > 0).all() and picture.std(0).max() < 7


@pytest.mark.parametrize("look", LOOKS)
def test_short_forms_draw_what_long_ones_do(server, look):
    stage = "image 96 96\nlookat 3 4 9 0 1 0\nsun 1 2 3 1 1 1\nambient .2 .2 .2\n"
    short = ("newmtl m\nKs .2\nNs 40\nusemtl m\ndefine post\ncylinder 0 0 0 0 2 0 .5 .25\n"
             "model m.obj\nfit 1\ntranslate 0 2 0\nend\nuse post\npaint 1 0 0\n"
             "group\nuse post\ntranslate 2 0 0\nend\npaint 0 .5 1\nrotate 90 0 1 0\n")
    post = ("tapered_cylinder .5\n{0}rotate -90 1 0 0\nscale .5 .5 2\n"
            "model m.obj\n{0}translate -.5 2 -.5\nscale .25\n")
    long = ("newmtl a\nKa 1 0 0\nKd 1 0 0\nKs .2\nNs 40\nnewmtl b\nKa 0 .5 1\nKd 0 .5 1\nKs .2\n"
            "Ns 40\nusemtl a\n" + post.format("") + "usemtl b\n"
            + post.format("rotate 90 0 1 0\ntranslate 2 0 0\n"))
    pictures = [server.render({"a.scn": stage + text, "m.obj": box((4, 4, 4))}, look=look,
                              strict="true").pixels("RGBA") for text in (short, long)]
    assert pictures[0][..., 0].max() > 150 and share_off(*pictures) < 0.002
