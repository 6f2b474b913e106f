"""Typing, and the errors and warnings that point at lines."""
from selenium.webdriver import Keys

from samples import BLUE, GREEN, RED, TEXTURED, disc
from support import wait_until


def test_the_picture_follows_the_scene_text(page):
    page.retype("glass.scn", disc(BLUE))
    assert page.centre() == BLUE
    assert page.texts("#lines .ordinal") == ["1", "2", "3"]


def test_the_picture_follows_the_material_text(page):
    page.add(TEXTURED)
    page.wait_for_main("ball.scn")
    page.press("ball.mtl")
    page.retype("ball.mtl", "newmtl skin\nKa 1 0 0")
    assert page.centre() == RED


def test_an_error_marks_its_line_until_it_is_mended(page):
    page.add({"long.scn": "# nothing yet\n" * 500 + disc(RED) + "spere"})
    assert "long.scn, line 503" in page.problem()
    wait_until(lambda: page.texts("#lines .error .ordinal") == ["503"])
    assert not page["#download"].is_enabled()

    page.press("long.scn, line 503")
    page.driver.switch_to.active_element.send_keys("background 0 1 0 # ")
    assert page.picture()[0, 0].tolist() == GREEN
    assert page.texts("#lines .error") == [] and not page["#problem"].is_displayed()


def test_an_error_finds_its_line_in_a_file_that_is_slow_to_open(page):
    page.script("""
        const read = Blob.prototype.arrayBuffer;
        const released = new Promise((resolve) => (window.release = resolve));
        Blob.prototype.arrayBuffer = function () {
            const forEditor = new Error().stack.includes("readText");
            return forEditor ? released.then(() => read.call(this)) : read.call(this);
        };
    """)
    page.add({"long.scn": "\n" * 500 + "spere"})
    page.wait_for("failed")
    page.script("window.release()")
    wait_until(lambda: page.texts("#lines .error .ordinal") == ["501"])


def test_an_error_opens_the_file_that_it_is_in(page):
    page.add({**TEXTURED, "ball.mtl": "newmtl skin\r\nKa 0,5\r\n"})
    assert "ball.mtl, line 2" in page.problem()
    page.edit("ball.mtl")
    assert page.texts("#lines .error .code") == ["Ka 0,5"]
    assert set(page.roles()) == set(TEXTURED)


def test_undo_and_redo_belong_to_each_file(page):
    page.add(TEXTURED)
    page.retype("ball.scn", Keys.DELETE)
    page.press("ball.mtl")
    page.edit("ball.mtl").send_keys(Keys.CONTROL, "z")
    assert page.text("ball.mtl") == TEXTURED["ball.mtl"]
    page.press("ball.scn")
    page.edit("ball.scn").send_keys(Keys.CONTROL, "z")
    assert page.text("ball.scn") == TEXTURED["ball.scn"] and page.centre() == GREEN
    page.edit("ball.scn").send_keys(Keys.CONTROL, Keys.SHIFT, "z")
    assert page.text("ball.scn") == ""


def test_caret_and_scroll_belong_to_each_file(page):
    page.add({**TEXTURED, "ball.scn": TEXTURED["ball.scn"] + "# more\n" * 200})
    page.edit("ball.scn")
    page.script("text.setSelectionRange(700, 705); text.scrollTo(0, 1500)")
    place = "return [text.selectionStart, text.selectionEnd, text.scrollTop]"
    page.press("ball.mtl")
    page.edit("ball.mtl")
    assert page.script(place) == [0, 0, 0]
    page.press("ball.scn")
    page.edit("ball.scn")
    assert page.script(place) == [700, 705, 1500]


def test_an_arriving_error_does_not_switch_files(page):
    page.add(TEXTURED)
    page.retype("ball.scn", "spere")
    page.press("ball.mtl")
    assert "ball.scn, line 1" in page.problem()
    assert page["#open-name"].text == "ball.mtl"


def test_warnings_are_shown_beside_the_picture(page):
    page.add({**TEXTURED, "ball.mtl": "newmtl skin\nKe 0 0 1\nmap_Ka skin.ppm\n"})
    assert page.centre() == BLUE
    assert page["#warning-count"].text == "1 warning"
    assert "map_Ka" in page["#warning-list"].text


def test_utf16_text_can_be_edited(page):
    page.add({"wide.scn": (disc(RED) + "# café\n").encode("utf-16")})
    area = page.edit("wide.scn")
    assert area.get_property("value") == disc(RED) + "# café\n"
    area.send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "color 0 0 1")
    assert page.centre() == BLUE


def test_text_that_editing_would_garble_is_rendered_but_not_opened(page):
    page.add({"old.scn": (disc(RED) + "# café\n").encode("latin-1")})
    assert page.centre() == RED
    assert not page.edit("old.scn").is_enabled()
