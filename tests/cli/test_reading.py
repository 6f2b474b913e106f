"""Which files on the disk an input may reach."""
import gzip
import os

import pytest

from work_folder import BALL, GREEN, RED, SQUARE, hue, picture, textured


@pytest.mark.parametrize("name", ["../maps/wood.png", "..\\Maps\\WOOD.png", "D:\\old\\wood.png",
                                  "/home/artist/maps/wood.png", "wood.png"])
def test_a_texture_is_found_in_a_folder_for_textures_beside_the_inputs(work, name):
    work.put({**textured("source/a", name), "maps/wood.png": picture(RED)})
    assert hue(work.see("source/a.obj")) == RED


def test_a_texture_is_found_in_the_inputs_folder_from_anywhere(work):
    other = work.aside({**textured("a", "wood.png"), "maps/wood.png": picture(RED)})
    assert hue(work.put({"wood.png": picture(GREEN)}).see(other / "a.obj")) == RED


@pytest.mark.parametrize("path", ["x/source/a.obj", "{work}/x/source/a.obj",
                                  "../work/x/source/a.obj"])
def test_the_nearest_texture_wins(work, path):
    work.put({**textured("x/source/a", "t.png"), "x/textures/t.png": picture(RED),
              "y/textures/t.png": picture(GREEN), "t.png": picture(GREEN)})
    assert hue(work.see(path.format(work=work.path))) == RED


@pytest.mark.parametrize("name", ["maps/t.png", "t.png", "C:\\x\\maps\\t.png"])
def test_a_model_does_not_borrow_its_neighbours_texture(work, name):
    work.put({**textured("x/a", name), **textured("y/b", name), "y/maps/t.png": picture(GREEN)})
    assert "is missing" in work.refusal("x/a.obj", "--root", ".")
    assert "1 of 2 inputs failed" in work.refusal(".")


def test_a_model_does_not_borrow_its_neighbours_library(work):
    work.put({"x/a.obj": "mtllib m.mtl\nusemtl m\n" + SQUARE, "y/b.obj": SQUARE,
              "y/m.mtl": "newmtl m\nKd 0 1 0\n"})
    assert hue(work.see("x/a.obj")) is None


@pytest.mark.parametrize("name", ["../y/t.png", "..\\Y\\T.PNG", "C:\\art\\y\\t.png"])
def test_a_neighbours_texture_is_found_if_its_folder_is_named(work, name):
    work.put({**textured("x/a", name), "y/b.obj": SQUARE, "y/t.png": picture(GREEN)})
    assert hue(work.see("x/a.obj", "--root", ".")) == GREEN
    work.run("render", ".", "--size", 16, "--out-dir", "../out")
    assert hue(work.open("../out/x/a.png")) == GREEN


def test_a_scene_finds_a_model_and_its_files_in_another_folder(work):
    work.put({"scenes/a.scn": "studio\nmodel b.obj\n", **textured("y/b", "C:\\t.png"),
              "y/t.png": picture(GREEN)})
    assert hue(work.see("scenes/a.scn", "--root", ".")) == GREEN


def test_a_tie_lists_the_candidates(work):
    work.put({**textured("a", "t.png"), "x/t.png": picture(RED), "y/t.png": picture(GREEN)})
    assert "x/t.png, y/t.png" in work.refusal("a.obj")


@pytest.mark.parametrize("name", ["../private/t.png", "{outside}/t.png", "link.png", "linked/t.png",
                                  "C:\\link.png", "../work-too/t.png"])
def test_nothing_outside_is_read(work, name):
    outside = work.path.parent / "private"
    work.put({"../private/t.png": picture(RED), "../work-too/t.png": picture(RED)})
    (work / "link.png").symlink_to(outside / "t.png")
    (work / "linked").symlink_to(outside)
    work.put(textured("a", name.format(outside=outside)))
    assert name.startswith("C:") != ("lies outside" in work.refusal("a.obj"))
    assert hue(work.see("a.obj", "--missing", "skip")) is None


@pytest.mark.parametrize("name", ["../../Pictures/t.png", "../t.png", "../textures-old/t.png",
                                  "../maps/t.png", "t.png", "C:\\Pictures\\t.png"])
def test_the_working_directory_is_out_of_reach_until_root_names_it(work, name):
    work.put({**textured("Downloads/a/a", name), "Pictures/t.png": picture(RED)})
    (work / "Downloads/maps").symlink_to("../Pictures")
    (work / "Downloads/textures-old").symlink_to("../Pictures")
    if name == "../t.png":
        work.put({"Downloads/t.png": picture(RED)})
    refusal = work.refusal("Downloads/a/a.obj")
    assert "is missing" in refusal and ("--root" in refusal) == name.startswith("..")
    assert hue(work.see("Downloads/a/a.obj", "--root", ".")) == RED


def test_a_library_out_of_reach_is_not_quoted(work):
    work.put({"a/a.obj": "mtllib ../.config/env\n" + SQUARE, ".config/env": "KEY=secret\n"})
    messages = work.run("render", "a/a.obj", "--size", 16).stderr
    assert "secret" not in messages and "--root" in messages


def test_a_named_folder_has_nothing_beside_it(work):
    work.put({**textured("source/a", "../textures/t.png"), "textures/t.png": picture(RED)})
    assert "--root" in work.refusal("source")
    assert hue(work.see("source", "--root", "textures")) == RED
    assert work.inspect("source", "--root=.")["textures"] == ["textures/t.png"]
    assert "takes a folder" in work.refusal("source", "--root", "nowhere", status=2)


def test_a_folder_run_searches_all_of_the_folder(work):
    work.put({**textured("in/x/y/a", "C:\\t.png"), "in/shared/t.png": picture(RED)})
    assert hue(work.see("in")) == RED


def test_a_gzipped_model_goes_by_its_inner_name(work):
    files = {**textured("a", "t.png"), "t.png": picture(RED)}
    plain = work.aside(files).png("a.obj", "--size", 16)
    files["a.obj.gz"] = gzip.compress(files.pop("a.obj").encode())
    for path in ".", "a.obj.gz":
        work.put(files).run("render", path, "--size", 16)
        assert (work / "a.png").read_bytes() == plain
    assert hue(work.put({"b.scn": "studio\nmodel a.obj.gz"}).see("b.scn")) == RED


def test_a_converted_texture_is_taken_but_not_a_thumbnail(work):
    work.put({**textured("a", "paint.tga"), "paint.scn": BALL}).run("render", "paint.scn")
    assert "is missing" in work.refusal("a.obj")
    work.put({"paint.png": picture(RED)})
    assert "'paint.png' stands in for it" in work.refusal("a.obj", "--strict")
    assert hue(work.see("a.obj")) == RED


def test_a_link_that_stays_inside_is_followed(work):
    work.put({**textured("m/a", "t.png"), "store/1234": picture(RED)})
    (work / "m/t.png").symlink_to("../store/1234")
    assert hue(work.see("m/a.obj", "--root", ".")) == RED


def test_a_link_to_the_outside_is_rendered_only_when_named(work):
    work.put({"../private.scn": BALL})
    (work / "a.scn").symlink_to("../private.scn")
    assert "lies outside" in work.refusal(".")
    work.run("render", "a.scn")


def test_a_pipe_is_not_waited_for(work):
    os.mkfifo(work / "t.png")
    os.mkfifo(work / "pipe.obj")
    assert "not a plain file" in work.put(textured("a", "t.png")).refusal("a.obj")
    assert "not a plain file" in work.refusal("pipe.obj")


def test_an_unnamed_library_beside_the_model_is_read(work):
    work.put({"a.obj": "usemtl red\n" + SQUARE, "any.mtl": "newmtl red\nKd 1 0 0\n"})
    assert hue(work.see("a.obj")) == RED
    assert hue(work.put({"b.obj": SQUARE}).see("a.obj")) is None


def test_an_environment_may_lie_anywhere(work):
    sky = work.aside({"sky.png": picture(RED)}) / "sky.png"
    work.put({"a.obj": SQUARE, "a.scn": f"environment {sky}\ncube\n"})
    assert work.inspect("a.obj", "--environment", sky)["textures"] == [str(sky)]
    assert "is missing" in work.refusal("a.scn")
