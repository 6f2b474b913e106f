"""The plain form, with JavaScript switched off."""
import base64

import pytest

from samples import BLUE, GREEN, RED, TEXTURED, disc
from support import pixels, wait_until


@pytest.fixture
def form(blank, server):
    blank.devtools("Emulation.setScriptExecutionDisabled", {"value": True})
    blank.open(server)
    yield blank
    first, *replies = blank.driver.window_handles
    for reply in replies:
        blank.driver.switch_to.window(reply)
        blank.driver.close()
    blank.driver.switch_to.window(first)
    blank.devtools("Emulation.setScriptExecutionDisabled", {"value": False})


def submit(form):
    """The type of the document that comes back."""
    form.press("Render")
    form.driver.switch_to.window(wait_until(lambda: form.driver.window_handles[1:])[0])
    wait_until(lambda: form.driver.current_url.endswith("/v1/render"))
    return form.script("return document.contentType")


def shown_pixels(form):
    image = form["img"]
    wait_until(lambda: image.get_property("naturalWidth"))
    return pixels(base64.b64decode(image.screenshot_as_base64))


def test_files_and_options_give_the_png(form):
    assert not form["#stage"].is_displayed()
    form["[name=file]"].send_keys("\n".join(form.write(TEXTURED)))
    form.set_size(48)
    assert submit(form) == "image/png"
    picture = shown_pixels(form)
    assert picture.shape == (48, 48, 3) and picture[24, 24].tolist() == GREEN


def test_typed_text_gives_the_png(form):
    form["[name=scene]"].send_keys("image 32 32\nusemtl red\nsphere")
    form["[name=mtl]"].send_keys("newmtl red\nKa 1 0 0")
    assert submit(form) == "image/png"
    assert shown_pixels(form)[16, 16].tolist() == RED


def test_an_error_is_a_readable_page(form):
    form["[name=scene]"].send_keys("sphere\n<b>cube</b>")
    assert submit(form) == "text/html"
    assert "<b>cube</b>" in form["body"].text and "2" in form["body"].text
    assert form["body"].value_of_css_property("border-radius") == "12px"
    form.driver.switch_to.window(form.driver.window_handles[0])
    assert form["[name=scene]"].get_property("value") == "sphere\n<b>cube</b>"


def test_the_form_has_the_options_that_errors_name(form):
    files = {"red.scn": disc(RED), "blue.scn": "mtllib gone.mtl\n" + disc(BLUE)}
    form["[name=file]"].send_keys("\n".join(form.write(files)))
    form["[name=main]"].send_keys("blue.scn")
    form.choose("[name=missing]", "Skip")
    assert submit(form) == "image/png"
    assert shown_pixels(form)[16, 16].tolist() == BLUE
