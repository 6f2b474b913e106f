"""Rendering whole folders."""
import pytest

from work_folder import BALL, BLUE, GREEN, RED, SQUARE, hue, picture, textured

SMALL = ("--size", 16, "--out-dir", "out")


@pytest.mark.parametrize("spelling", ["assets", "assets/", "./assets//", "../work/assets", None])
def test_paths_are_mirrored(work, spelling):
    work.put({f"assets/{name}": content for name, content in {
        "a.OBJ": SQUARE, "deep/er/b.scene": BALL, "notes.txt": "", "old.zip": "",
        ".git/c.obj": "", "._a.OBJ": "", "__MACOSX/d.obj": ""}.items()})
    (work / "assets/deep/loop").symlink_to("..")
    work.run("render", spelling or work / "assets", *SMALL)
    assert work.names("out") == ["a.png", "deep/er/b.png"]
    assert (work / "out/a.png").read_bytes() == work.png("assets/a.OBJ", "--size", 16)


def test_a_model_that_a_scene_names_gets_no_picture_of_its_own(work):
    work.put({"room.scn": "model Room.obj\nmodel parts\\lamp.obj\n", "room.obj": SQUARE,
              "parts/lamp.obj": SQUARE, "parts/spare.obj": SQUARE})
    work.run("render", ".", *SMALL)
    assert work.names("out") == ["parts/spare.png", "room.png"]


def test_failures_are_listed_and_the_rest_rendered(work):
    work.put({"a.obj": "v 0 0 0\nf 1 2 3\n", "b.obj": SQUARE, "b.usd": "PXR-USDC", "c.SCN": BALL,
              "c.scn": BALL, "d.scn": BALL})
    errors = work.refusal(".", *SMALL)
    assert errors.endswith("1 USD\nraypost: 3 of 5 inputs failed\n") and "a.obj:2: " in errors
    assert "c.SCN: out/c.png would also be the picture of c.scn" in errors
    assert work.names("out") == ["b.png", "d.png"]


def test_an_input_named_twice_is_no_clash(work):
    work.put({"a.scn": BALL}).run("render", "a.scn", "./a.scn", ".", *SMALL)
    assert work.names("out") == ["a.png"]


def test_a_folder_with_nothing_to_render_fails(work):
    assert "holds no scene" in work.put({"assets/notes.txt": ""}).refusal("assets")


def test_a_folder_with_one_model_stands_for_it(work):
    work.put({"chair/a.obj": SQUARE})
    assert work.png("chair", "--size", 16) == work.png("chair/a.obj", "--size", 16)
    assert work.inspect("chair")["triangles"] == 2
    assert "not 2" in work.put({"chair/b.obj": SQUARE}).run("inspect", "chair", status=2).stderr


def test_each_model_finds_its_own_misplaced_texture(work):
    colours = {f"m{i}": (RED, GREEN, BLUE)[i % 3] for i in range(30)}
    for name, colour in colours.items():
        work.put({**textured(f"{name}/a", "C:\\art\\Skin.png"),
                  f"{name}/maps/skin.png": picture(colour)})
    work.run("render", ".", "--workers", 4, *SMALL)
    assert {name: hue(work.open(f"out/{name}/a.png")) for name in colours} == colours


def test_inputs_that_fit_the_memory_only_alone_all_succeed(work):
    bulky = SQUARE + "# padding\n" * 1_000_000
    work.put({f"{i}.obj": bulky for i in range(4)})
    work.run("render", ".", "--workers", 4, "--max-memory", "18M", *SMALL)
    assert len(work.names("out")) == 4
    assert "--max-memory" in work.refusal("0.obj", "--max-memory", "9M")
