"""The examples, and the page as it opens."""
import json

import numpy as np
import pytest

from samples import BLUE, RED, disc
from support import ROOT, pixels, read_folder

FOLDER = ROOT / "static/examples"
EXAMPLES = json.loads((FOLDER / "index.json").read_text())


def test_the_index_lists_every_example():
    folders = {path.name for path in FOLDER.iterdir() if path.is_dir()} - {"previews"}
    assert {example["folder"]: set(example["files"]) for example in EXAMPLES} == {
        folder: set(read_folder(FOLDER / folder)) for folder in folders}


@pytest.mark.parametrize("folder", [example["folder"] for example in EXAMPLES])
def test_an_example_has_no_warnings_and_looks_like_its_preview(server, folder):
    preview = pixels((FOLDER / f"previews/{folder}.png").read_bytes(), "RGBA")
    reply = server.render(read_folder(FOLDER / folder), size=preview.shape[1], strict="true")
    picture = reply.pixels("RGBA")
    difference = picture * picture[..., 3:] / 255 - preview * preview[..., 3:] / 255
    assert np.abs(difference).mean() < 8, "if the example has changed, run `make previews`"


def test_it_opens_with_the_first_example_rendered(page, server):
    expected = server.render(read_folder(FOLDER / EXAMPLES[0]["folder"])).pixels()
    assert np.array_equal(page.picture(), expected)
    assert page.texts("#examples button") == [example["title"] for example in EXAMPLES]
    assert page["#status"].text.startswith("960 × 640 in ")
    assert all(phase in page["#status"].text for phase in ("parse", "build", "render"))


def test_picking_an_example_shows_it(page, server):
    page.press("Discs")
    page.wait_for_main("discs.scn")
    assert np.array_equal(page.picture(), server.render(read_folder(FOLDER / "discs")).pixels())


def test_an_example_leaves_the_users_files_in_place(page):
    page.add({"mine.scn": disc(RED)})
    page.press("Discs")
    page.retype("discs.scn", disc(BLUE))
    page.press("New scene")
    page.wait_for("done")
    assert not page["#warnings"].is_displayed()
    page.click("Show discs.scn")
    assert page.centre() == BLUE
    page.click("Show mine.scn")
    assert page.centre() == RED
    assert page.texts("#projects .name") == ["mine.scn", "discs.scn"]
