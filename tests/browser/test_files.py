"""Files coming in, their roles, and what happens when some are wrong or absent."""
import os

from selenium.webdriver import Keys

from samples import BLUE, GREEN, GREEN_IMAGE, RED, TEXTURED, WEDGE, WHITE, disc, zipped
from support import wait_until
from support.gltf import Gltf


def test_a_gltf_model_waits_for_its_buffer(page):
    model = Gltf()
    model.node(mesh=model.mesh(model.primitive([(0, 0, 0), (1, 0, 0), (0, 1, 0)])))
    page.add({"a.gltf": model.text(uri="a.bin")})
    page.wait_for("failed")
    page.add({"a.bin": model.binary})
    page.wait_for("done")
    assert page.roles() == {"a.gltf": "main", "a.bin": "buffer"}


def test_picked_files_replace_the_example_and_show_their_roles(page):
    page.add({**TEXTURED, "spare.ppm": GREEN_IMAGE})
    assert page.centre() == GREEN
    page.wait_for_main("ball.scn")
    assert page.roles() == {"ball.scn": "main", "ball.mtl": "material", "skin.ppm": "texture",
                            "spare.ppm": "unused"}


def test_the_roles_cost_no_second_upload(page, server):
    before = server.log_text().count("/v1/inspect")
    page.add(TEXTURED)
    page.wait_for_main("ball.scn")
    assert server.log_text().count("/v1/inspect") == before


def test_a_texture_joins_the_example(page):
    page.add({"skin.ppm": GREEN_IMAGE})
    assert set(page.roles()) == {"glass.scn", "glass.mtl", "skin.ppm"}


def test_a_folder_keeps_its_paths_and_loses_its_clutter(page):
    page.write({"toy/ball.scn": TEXTURED["ball.scn"], "toy/ball.mtl": TEXTURED["ball.mtl"],
                "toy/maps/skin.ppm": GREEN_IMAGE, "toy/.git/old.scn": disc(RED)})
    for bring in (page.drop, lambda path: page["#folder-picker"].send_keys(str(path))):
        page.pick("Clear everything")
        page.press("Clear")
        wait_until(lambda: not page.roles())
        bring(page.folder / "toy")
        page.wait_for_main("toy/ball.scn")
        assert page.centre() == GREEN
        assert set(page.roles()) == {"toy/ball.scn", "toy/ball.mtl", "toy/maps/skin.ppm"}


def test_a_dropped_zip_shows_what_it_holds(page):
    page.drop(*page.write({"toy.zip": zipped(TEXTURED)}))
    page.wait_for_main("ball.scn")
    assert page.centre() == GREEN
    assert page.roles() == {"toy.zip": "archive", "ball.scn": "main", "skin.ppm": "texture"}


def test_missing_files_are_listed_and_can_be_skipped_or_added(page):
    page.add({name: TEXTURED[name] for name in ("ball.scn", "ball.mtl")})
    page.wait_for("failed")
    assert page.texts("#missing li") == ["skin.ppm"]
    assert not page["#picture"].is_displayed()  # it would be the example's
    page.press("Render without them")
    assert page.centre() == WHITE
    assert "skin.ppm" in page["#warnings"].text
    page.add({"skin.ppm": GREEN_IMAGE})
    assert page.centre() == GREEN
    assert not page["#warnings"].is_displayed()


def test_a_model_that_a_scene_missed_does_not_take_its_place(page):
    page.add({"room.scn": "image 32 32\nbackground 0 0 1\nmodel wedge.obj\n"})
    page.wait_for("failed")
    page.add({"wedge.obj": WEDGE})
    assert page.picture()[0, 0].tolist() == BLUE


def test_removing_files_by_keyboard_down_to_none(page):
    page.add({"red.scn": disc(RED), "blue.scn": disc(BLUE)})
    assert page.centre() == BLUE
    page['[aria-label="Remove blue.scn"]'].send_keys(Keys.ENTER)
    page.wait_for_main("red.scn")
    assert page.centre() == RED
    assert page.driver.switch_to.active_element.text == "red.scn"
    page['[aria-label="Remove red.scn"]'].send_keys(Keys.ENTER)
    wait_until(page["#invitation"].is_displayed)
    assert not page["#picture"].is_displayed()


def test_files_can_be_created_and_renamed(page):
    page.add({"ball.scn": "image 32 32\nmtllib paint.mtl\nusemtl red\nsphere\n"})
    page.wait_for("failed")
    page.pick("New file")
    assert page["#file-name"].get_property("value") == "paint.mtl"
    page.press("OK")
    page.edit("paint.mtl").send_keys("newmtl red\nKa 1 0 0")
    assert page.centre() == RED

    page.press("ball.scn")
    page.press("Rename")
    page["#file-name"].send_keys("paint.mtl", Keys.ENTER)
    assert "Another file" in page["#file-name"].get_property("validationMessage")
    page["#file-name"].send_keys(Keys.CONTROL, "a", Keys.NULL, "globe.scn", Keys.ENTER)
    page.wait_for_main("globe.scn")
    assert page.centre() == RED and "sphere" in page.text("globe.scn")


def test_a_file_saved_again_on_disk_is_named(page):
    page.add({"red.scn": disc(RED)})
    page.wait_for_main("red.scn")
    path, = page.write({"red.scn": disc(BLUE) + "# saved again\n"})
    os.utime(path, (1e9, 1e9))
    page.press("Render")
    assert "Add red.scn again" in page.problem()
    page.drop(path)
    wait_until(lambda: "saved again" in page["#text"].get_property("value"))
    assert page.centre() == BLUE


def test_markup_in_names_and_text_stays_text(page):
    name, word = "<img src=x onerror=alert(1)>&amp;.scn", "<b>bold</b>"
    page.add({name: f"sphere\n{word}\n"})
    assert name in page.problem() and word in page.problem()
    assert list(page.roles()) == [name]
    page.edit(name)
    assert page.texts("#lines .error .code") == [word]

    page.retype(name, "sphere\nmtllib <i>.mtl\n")
    page.wait_for("failed")
    assert page.texts("#missing li") == ["<i>.mtl"]
    page.press("Render without them")
    page.wait_for("done")
    assert "<i>.mtl" in page["#warnings"].text
    assert page.texts("img[src=x], i, #problem b, #lines b") == []
