"""Typed text is never lost: undo, downloads, and what comes back after a reload."""
import io
import json
import zipfile

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys

from samples import BLUE, GREEN, GREEN_IMAGE, RED, TEXTURED, WEDGE, disc
from support import wait_until

KEY = "raypost-workspace-1"


@pytest.fixture
def edited(page):
    """The page with hw.scn, which is red on disk and blue in the editor."""
    page.add({"hw.scn": disc(RED), "notes.txt": "café"})
    page.retype("hw.scn", disc(BLUE))
    return page


def test_a_replacement_can_be_undone(edited):
    assert edited.texts("#files .edited") == ["hw.scn"]
    edited.add({"hw.scn": disc(RED)})
    assert edited.centre() == RED and edited.texts("#files .edited") == []
    assert edited["#undo-text"].text == "Replaced your edited hw.scn."
    edited.press("Undo")
    assert edited.centre() == BLUE and edited.text("hw.scn") == disc(BLUE)


def test_undo_keeps_what_was_typed_since(edited):
    edited.add({"hw.scn": disc(RED)})
    wait_until(lambda: edited.text("hw.scn") == disc(RED))
    edited.retype("hw.scn", disc(GREEN))
    edited.press("Undo")
    assert edited.centre() == BLUE
    edited.press("Undo")
    assert edited.centre() == GREEN


def test_a_double_click_removes_one_file_which_outlives_a_reload(edited):
    edited.wait_for("done")
    ActionChains(edited.driver).double_click(edited['[aria-label="Remove hw.scn"]']).perform()
    wait_until(lambda: list(edited.roles()) == ["notes.txt"])
    edited.reload()
    edited.press("Undo")
    edited.wait_for_main("hw.scn")
    assert edited.centre() == BLUE


def test_a_file_or_all_can_be_downloaded(edited):
    assert edited.download(lambda: edited.press("Download file")) == ("hw.scn", disc(BLUE).encode())
    edited.add({"雪.ppm": GREEN_IMAGE})
    name, content = edited.download(lambda: edited.pick("Download all as a zip"))
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert name == "hw.zip" and {path: archive.read(path) for path in archive.namelist()} == {
        "hw.scn": disc(BLUE).encode(), "notes.txt": "café".encode(), "雪.ppm": GREEN_IMAGE}


def test_text_files_options_and_view_come_back(page):
    page.set_size("64x48")
    page.add(TEXTURED)
    page.edit("ball.scn").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "# mine")
    page.add({"wedge.obj": WEDGE})
    page.choose("#background", "Colour…")
    page.choose("#up", "Z")
    page.wait_for("done")
    page["#picture"].send_keys(Keys.LEFT)
    before = page.picture()

    page.reload()
    assert np.array_equal(page.picture(), before)
    assert page["#size"].get_property("value") == "64×48" and page["#reset-view"].is_displayed()
    page.click("Show ball.scn")
    assert page.centre() == GREEN and page.text("ball.scn").endswith("# mine")
    assert page.texts("#files .edited") == ["ball.scn"]


def test_clearing_forgets_everything(edited):
    edited.set_size(48)
    edited.pick("Clear everything")
    edited.press("Clear")
    wait_until(edited["#invitation"].is_displayed)
    assert "sphere" not in edited.script("return JSON.stringify([localStorage, sessionStorage])")
    edited.reload()
    edited.wait_for_main("glass.scn")
    assert edited["#size"].get_property("value") == ""


@pytest.mark.parametrize("record", ['{"version": 2, "projects": 7}', '{"version": 1}', "{"])
def test_a_record_of_another_version_or_a_damaged_one_is_passed_over(page, server, record):
    assert json.loads(page.script("return localStorage[arguments[0]]", KEY))["version"] == 1
    page.driver.get(f"{server.url}/healthz")
    page.script("sessionStorage[arguments[0]] = arguments[1]", KEY, record)
    page.driver.get(server.url)
    page.wait_for_main("glass.scn")


def test_full_storage_is_told(page):
    page.script("Storage.prototype.setItem = () => { throw new DOMException('full'); }")
    page.retype("glass.scn", "#")
    assert page["#not-kept"].is_displayed()
    page.pick("Clear everything")
    page.press("Clear")
