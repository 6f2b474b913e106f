"""Several models: what belongs to each, and what is sent."""
import pytest

from samples import BLUE, GREEN, GREEN_IMAGE, RED, TEXTURED, WEDGE, disc, hue, painted, zipped
from support import wait_until


@pytest.fixture
def page(page):
    page.set_size(48)
    page.choose("#background", "Black")
    return page


def test_a_model_takes_its_materials_with_it(page):
    page.add({**painted("duck.obj", RED, "duck.mtl"), "teapot.obj": WEDGE})
    assert hue(page.picture()) == RED
    page.click("Remove duck.obj")
    page.wait_for_main("teapot.obj")
    assert hue(page.picture()) is None and list(page.roles()) == ["teapot.obj"]
    page.press("Undo")
    assert hue(page.picture()) == RED


def test_two_models_keep_their_own_material_mtl(page):
    page.add(painted("red.obj", RED), folder="one/")
    page.add(painted("blue.obj", BLUE), folder="two/")
    assert hue(page.picture()) == BLUE and "Ke 0 0 1" in page.text("material.mtl")
    page.click("Show red.obj")
    assert hue(page.picture()) == RED and "Ke 1 0 0" in page.text("material.mtl")
    page.click("Close red.obj")
    assert hue(page.picture()) == BLUE


def test_in_a_folder_only_the_chosen_model_is_sent_and_edited(page):
    page.write({f"all/{folder}/{name}": content for folder, colour in [("a", RED), ("b", BLUE)]
                for name, content in painted("part.obj", colour).items()})
    page.write({"all/b/part.blend": "BLENDER", "all/b/photo.ppm": GREEN_IMAGE,
                "all/b/poster.ppm": GREEN_IMAGE})
    page.drop(page.folder / "all")
    page.wait_for_main("all/a/part.obj")
    page.record_requests()
    page.click("Make main: all/b/part.obj")
    assert hue(page.picture()) == BLUE
    assert page.uploads() == [["all/b/material.mtl", "all/b/part.obj"]]
    page.edit("all/b/material.mtl")


@pytest.mark.parametrize("written, name", [
    ("C:\\art\\My Skin.PPM", "my skin.ppm"), ("skin.tga", "skin.ppm"), ("pelé.ppm", "pelé.ppm"),
    ("skin.data", "skin.data")])
def test_a_texture_is_sent_however_it_is_named(page, written, name):
    page.add({"ball.scn": TEXTURED["ball.scn"], "a.ppm": GREEN_IMAGE, "b.ppm": GREEN_IMAGE,
              "ball.mtl": TEXTURED["ball.mtl"].replace("skin.ppm", written).encode("utf-16"),
              name: GREEN_IMAGE})
    assert page.centre() == GREEN


def test_a_file_past_the_limit_is_not_sent_and_is_explained(blank, start_server):
    blank.open(start_server("--max-upload", "64K"))
    blank.add({"red.scn": disc(RED), "red.blend": b"BLENDER" + bytes(200_000)})
    assert blank.centre() == RED and blank.roles()["red.blend"] == "unsupported"
    blank.press("Why?")
    assert "Blender" in blank.problem()


def test_an_unreadable_file_added_later_is_explained(page):
    page.add({"wedge.obj": WEDGE})
    page.add({"bracket.step": "ISO-10303-21;\n"})
    assert "STEP" in page.problem()


def test_a_later_zip_is_rendered_and_its_models_can_be_chosen(page):
    page.add({"wedge.obj": WEDGE})
    page.add({"both.zip": zipped({"red.scn": disc(RED), "blue.scn": disc(BLUE)})})
    page.wait_for("failed")
    page["#main-choices :first-child"].click()
    page.wait_for("done")
    for name, colour in [("blue.scn", BLUE), ("red.scn", RED)]:
        if page.roles()[name] != "main":
            page.click(f"Make main: {name}")
        assert page.centre() == colour


def test_a_file_picked_alone_replaces_its_version_in_a_folder(page):
    page.write({f"toy/{name}": content for name, content in TEXTURED.items()})
    page.drop(page.folder / "toy")
    page.wait_for_main("toy/ball.scn")
    page.add({"ball.mtl": "newmtl skin\nKa 1 0 0\n"}, folder="toy/")
    assert page.centre() == RED and "ball.mtl" not in page.roles()


def test_materials_that_came_first_go_to_the_next_model(page):
    files = painted("red.obj", RED)
    page.add({"material.mtl": files["material.mtl"]})
    page.wait_for("done")
    page.add({"red.obj": files["red.obj"]})
    assert hue(page.picture()) == RED and page.texts("#projects li") == []


def test_a_scene_can_take_a_model_that_was_added_apart(page):
    page.add(painted("red.obj", RED))
    page.add({"room.scn": "studio\nmodel red.obj\n"})
    page.press("Take from my other files")
    wait_until(lambda: "red.obj" in page.roles())
    assert hue(page.picture()) == RED


def test_the_list_is_true_after_a_failure(page):
    page.add({**TEXTURED, "spare.ppm": GREEN_IMAGE})
    page.wait_for_main("ball.scn")
    page.press("ball.mtl")
    page.retype("ball.mtl", "newmtl skin\nmap_Ka spare.ppm\nKa x")
    page.wait_for("failed")
    assert page.roles() == {"ball.scn": "main", "ball.mtl": "material", "skin.ppm": "unused",
                            "spare.ppm": "texture"}
