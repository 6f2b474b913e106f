"""Which files on the disk an input may reach."""
import os

import pytest

from desk import BALL, GREEN, RED, SQUARE, hue, picture, textured


@pytest.mark.parametrize("name", ["../maps/wood.png", "..\\Maps\\WOOD.png", "D:\\old\\wood.png",
                                  "/home/artist/maps/wood.png", "wood.png"])
def test_a_texture_is_found_in_the_working_directory(desk, name):
    desk.put({**textured("source/a", name), "maps/wood.png": picture(RED)})
    assert hue(desk.see("source/a.obj")) == RED


def test_a_texture_is_found_in_the_inputs_folder_from_anywhere(desk):
    other = desk.aside({**textured("a", "wood.png"), "maps/wood.png": picture(RED)})
    assert hue(desk.put({"wood.png": picture(GREEN)}).see(other / "a.obj")) == RED


@pytest.mark.parametrize("path", ["x/source/a.obj", "{desk}/x/source/a.obj",
                                  "../work/x/source/a.obj"])
def test_the_nearest_texture_wins(desk, path):
    desk.put({**textured("x/source/a", "t.png"), "x/textures/t.png": picture(RED),
              "y/textures/t.png": picture(GREEN), "t.png": picture(GREEN)})
    assert hue(desk.see(path.format(desk=desk.path))) == RED


@pytest.mark.parametrize("name", ["maps/t.png", "t.png", "C:\\x\\maps\\t.png"])
def test_a_model_does_not_borrow_its_neighbours_texture(desk, name):
    desk.put({**textured("x/a", name), **textured("y/b", name), "y/maps/t.png": picture(GREEN)})
    assert "is missing" in desk.refusal("x/a.obj")
    assert "1 of 2 inputs failed" in desk.refusal(".")


def test_a_model_does_not_borrow_its_neighbours_library(desk):
    desk.put({"x/a.obj": "mtllib m.mtl\nusemtl m\n" + SQUARE, "y/b.obj": SQUARE,
              "y/m.mtl": "newmtl m\nKd 0 1 0\n"})
    assert hue(desk.see("x/a.obj")) is None


@pytest.mark.parametrize("name", ["../y/t.png", "..\\Y\\T.PNG", "C:\\art\\y\\t.png"])
def test_a_neighbours_texture_is_found_if_its_folder_is_named(desk, name):
    desk.put({**textured("x/a", name), "y/b.obj": SQUARE, "y/t.png": picture(GREEN)})
    assert hue(desk.see("x/a.obj")) == GREEN


def test_a_scene_finds_a_model_and_its_files_in_another_folder(desk):
    desk.put({"scenes/a.scn": "studio\nmodel b.obj\n", **textured("y/b", "C:\\t.png"),
              "y/t.png": picture(GREEN)})
    assert hue(desk.see("scenes/a.scn")) == GREEN


def test_a_tie_lists_the_candidates(desk):
    desk.put({**textured("a", "t.png"), "x/t.png": picture(RED), "y/t.png": picture(GREEN)})
    assert "x/t.png, y/t.png" in desk.refusal("a.obj")


@pytest.mark.parametrize("name", ["../private/t.png", "{outside}/t.png", "link.png", "linked/t.png",
                                  "C:\\link.png", "../work-too/t.png"])
def test_nothing_outside_is_read(desk, name):
    outside = desk.path.parent / "private"
    desk.put({"../private/t.png": picture(RED), "../work-too/t.png": picture(RED)})
    (desk / "link.png").symlink_to(outside / "t.png")
    (desk / "linked").symlink_to(outside)
    desk.put(textured("a", name.format(outside=outside)))
    assert name.startswith("C:") != ("lies outside" in desk.refusal("a.obj"))
    assert hue(desk.see("a.obj", "--missing", "skip")) is None


def test_a_link_that_stays_inside_is_followed(desk):
    desk.put({**textured("m/a", "t.png"), "store/1234": picture(RED)})
    (desk / "m/t.png").symlink_to("../store/1234")
    assert hue(desk.see("m/a.obj")) == RED


def test_a_link_to_the_outside_is_rendered_only_when_named(desk):
    desk.put({"../private.scn": BALL})
    (desk / "a.scn").symlink_to("../private.scn")
    assert "lies outside" in desk.refusal(".")
    desk.run("render", "a.scn")


def test_a_pipe_is_not_waited_for(desk):
    os.mkfifo(desk / "t.png")
    os.mkfifo(desk / "pipe.obj")
    assert "not a plain file" in desk.put(textured("a", "t.png")).refusal("a.obj")
    assert "not a plain file" in desk.refusal("pipe.obj")


def test_an_unnamed_library_beside_the_model_is_read(desk):
    desk.put({"a.obj": "usemtl red\n" + SQUARE, "any.mtl": "newmtl red\nKd 1 0 0\n"})
    assert hue(desk.see("a.obj")) == RED
    assert hue(desk.put({"b.obj": SQUARE}).see("a.obj")) is None
