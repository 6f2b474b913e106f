"""Materials as exporters write them: a quirky one gives the picture of its clean twin."""
import numpy as np
import pytest

from work_folder import BLUE, CORNERS, GREEN, MAPPING, RED, picture

# A panel floats over a red floor, which shows its shadow, and shows in it and through it. The
# panel's normals fan out, so that some of it always faces a highlight.
MODEL = f"""mtllib a.mtl
{CORNERS}{MAPPING}vn -.7 -.7 .4\nvn .7 -.7 .4\nvn .7 .7 .4\nvn -.7 .7 .4
v -2 -1.2 2\nv 2 -1.2 2\nv 2 -1.2 -2\nv -2 -1.2 -2
usemtl floor\nf 5 6 7 8
usemtl panel\nf 1/1/1 2/2/2 3/3/3 4/4/4
"""
RAMP = np.tile(np.arange(0, 256, 16), (16, 1))
HALF = RAMP // 128 * 255
WHITE = np.full((16, 16), 255)
QUARTERS = [[RED, GREEN], [BLUE, (200, 200, 20)]]
MAPS = {
    "quarters.png": picture(QUARTERS),
    "the four quarters.png": picture(QUARTERS),
    "shifted.png": picture(np.roll(QUARTERS, 1, axis=1)),
    "repeated.png": picture(np.tile(QUARTERS, (2, 2, 1))),
    "half-grey.png": picture(HALF),
    "half-alpha.png": picture(np.dstack([WHITE, WHITE, WHITE, HALF])),
    "white.png": picture(WHITE),
    "fifth-red.png": picture((51, 255, 255)),
    "tilted.png": picture((150, 110, 250)),
    "ramp.png": picture(RAMP),
    "tinted-ramp.png": picture(np.dstack([RAMP, RAMP, RAMP // 16 * 16 + 1])),
}
MATTE = "Kd .1 .2 .6\n"
SHINY = MATTE + "Ks .5 .5 .5\nNs 20\n"
GLASS = SHINY + "Tf .9 .9 .9\nNi 1.5\n"
MAPPED = "map_Kd quarters.png\n"

TWINS = [
    (MATTE + "Ka 1 1 1", MATTE),
    ("", "Kd .8 .8 .8"),
    (MAPPED, MAPPED + "Kd 1 1 1"),
    (MAPPED + "Kd 0 0 0", MAPPED),
    (MAPPED + "Kd .64 .64 .64", MAPPED),
    (MATTE + "Ns 20\nmap_Ks white.png", MATTE + "Ns 20\nKs 1 1 1"),
    *[(f"{SHINY}illum {n}", MATTE) for n in (0, 1)],
    *[(f"{SHINY}illum {n}", SHINY) for n in (2, 4, 9)],
    *[(f"{SHINY}illum {n}", SHINY + "illum 3") for n in (5, 8)],
    (GLASS + "illum 6", GLASS + "illum 7"),
    (SHINY + "Tf 1 1 1\nNi 1.45\nillum 4", SHINY),
    (MATTE + "Ks .5 .5 .5\nNs 0", MATTE),
    (MATTE + "Ks .5 .5 .5", MATTE),
    (MATTE + "Tr .75", MATTE + "d .25"),
    (MATTE + "d .25\nTr .1", MATTE + "d .25"),
    (MATTE + "d .25\nNi 1.5", MATTE + "d .25"),
    (MATTE + "Tr 1", MATTE),
    (MATTE + "map_d half-grey.png", MATTE + "map_d half-alpha.png"),
    (MATTE + "map_Kd half-alpha.png", MATTE + "map_d half-alpha.png"),
    (MATTE + "map_bump tilted.png", MATTE + "norm tilted.png"),
    (MATTE + "map_Bump tinted-ramp.png", MATTE + "bump ramp.png"),
    (SHINY + "Ns 100\nmap_Ns fifth-red.png", SHINY),
    ("map_Kd -o .5 0 0 quarters.png", "map_Kd shifted.png"),
    ("map_Kd quarters.png -s 2 2", "map_Kd repeated.png"),
    ("map_Kd -blendu on -mm 0 1 -texres 64 the four quarters.png -cc off", MAPPED),
    (MATTE + "bump -bm 0 ramp.png", MATTE),
    (MATTE + "sharpness 60\nwhatever 1", MATTE),
    ("Kd 0,1 0,2 0,6", MATTE),
    (MATTE + "d 1\nmap_Kd half-alpha.png", MATTE + "map_Kd white.png"),
    (MATTE + "map_Ks gone.png\nbump gone.png", MATTE),
]
STRANGERS = [
    (MAPPED + "Kd .3 .3 .3", MAPPED),
    (SHINY, MATTE),
    (SHINY + "illum 3", SHINY),
    (GLASS + "illum 7", GLASS + "illum 3"),
    (SHINY + "Ns 100", SHINY),
    (MATTE + "d .25", MATTE),
    (MATTE + "map_d half-grey.png", MATTE),
    (MATTE + "norm tilted.png", MATTE),
    (MATTE + "bump -bm 5 ramp.png", MATTE),
    ("map_Kd -clamp on quarters.png", MAPPED),
]


def see(work, material, *flags):
    library = f"newmtl floor\nKd .8 .1 .1\nnewmtl panel\n{material}\n"
    return work.put({**MAPS, "a.obj": MODEL, "a.mtl": library}).see("a.obj", *flags)


@pytest.mark.parametrize("quirky, clean", TWINS)
def test_twins(work, quirky, clean):
    assert abs(see(work, quirky) - see(work, clean)).max() <= 2


@pytest.mark.parametrize("first, second", STRANGERS)
def test_what_should_matter_does(work, first, second):
    assert abs(see(work, first) - see(work, second)).max() > 4


@pytest.mark.parametrize("material, light", [("d 1", 0), ("d .25", 0.75), ("map_d black.png", 1)])
def test_light_passes_where_the_eye_does(work, material, light):
    work.put({"black.png": picture((0, 0, 0)), "a.mtl": f"newmtl panel\n{material}\n",
              "a.obj": f"mtllib a.mtl\n{CORNERS}{MAPPING}f 1/1 2/2 3/3 4/4\n",
              "wall.mtl": "newmtl wall\nKd 1 1 1\n",
              "a.scn": "lookat 9 0 1  0 0 0  0 0 1  1\nsun 0 0 1  1 1 1\nmodel a.obj\n"
                       "translate 0 0 3\nmtllib wall.mtl\nusemtl wall\nplane\n"})
    assert abs(work.see("a.scn")[24, 24, 0] - 255 * light) <= 1
