"""The controls for looks and light, and what can be made besides the picture."""
import io
import zipfile

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import Keys

from samples import GREEN, GREEN_IMAGE, WEDGE, hue
from support import pixels, wait_until
from support.gltf import Gltf

MODEL = {"wedge.obj": WEDGE}


@pytest.fixture
def page(page):
    page.set_size(32)
    page.add(MODEL)
    page.wait_for_main("wedge.obj")
    page.record_requests()
    return page


def test_exposure_and_colour(page, server):
    page.choose("#color", "Blue")
    page["#exposure"].send_keys("-1.5", Keys.TAB)
    page.choose("#background", "Black")
    expected = server.render(MODEL, size=32, color="3572b0", exposure=-1.5, background="000000")
    assert np.array_equal(page.picture(), expected.pixels())
    assert page["#more"].text == "More · 2"


def test_any_picture_can_be_the_environment(page):
    page["#environment-picker"].send_keys(*page.write({"sky.ppm": GREEN_IMAGE}))
    wait_until(lambda: "sky.ppm" in page.roles())
    assert hue(page.picture()) == GREEN
    page.choose("#environment", "Auto")
    assert hue(page.picture()) is None


def test_a_dropped_panorama_lights_the_model(page):
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"
    page.add({"sky.hdr": header + b"\0\x80\0\x81" * 2})
    assert hue(page.picture()) == GREEN


def test_cameras_and_variants_show_only_where_there_are_some(page):
    assert not page["#camera"].is_displayed() and not page["#variant"].is_displayed()
    model = Gltf(extensions={"KHR_materials_variants": {"variants": [{"name": "<b>Moss</b>"}]}})
    moss = model.material({"baseColorFactor": [0, 1, 0, 1]}, KHR_materials_unlit={})
    mappings = {"KHR_materials_variants": {"mappings": [{"material": moss, "variants": [0]}]}}
    triangle = model.primitive([(-9, -9, 0), (9, -9, 0), (0, 9, 0)], extensions=mappings)
    model.node(mesh=model.mesh(triangle))
    lens = {"yfov": 0.5, "znear": 0.1}
    model.node(camera=model.add("cameras", name="Close", type="perspective", perspective=lens),
               translation=[0, 0, 2])
    page.add({"leaf.gltf": model.embedded()})
    page.wait_for_main("leaf.gltf")
    page.choose("#variant", "<b>Moss</b>")
    page.choose("#camera", "Close")
    assert page.picture("RGBA")[..., 3].min() == 255 and hue(page.picture()) == GREEN
    page.click("Show wedge.obj")
    page.wait_for("done")
    assert page.requests()[-1] == {"size": "32"}


def test_a_photo_follows_the_studio_picture(page, server):
    page.choose("#background", "White")
    page.choose("#look", "Photo")
    photo = server.render(MODEL, size=32, look="photo", background="ffffff").pixels()
    assert np.array_equal(page.picture(), photo)
    assert [request["look"] for request in page.requests()[-2:]] == ["studio", "photo"]


def test_a_turntable_and_a_sheet(page):
    name, content = page.download(lambda: page.pick("Download a turntable"))
    assert name == "wedge-turntable.webp" and Image.open(io.BytesIO(content)).n_frames == 36
    name, content = page.download(lambda: page.pick("Download a sheet of views"))
    assert name == "wedge-sheet.png" and pixels(content).shape == (64, 64, 3)
    assert page.picture().shape == (32, 32, 3)


def test_a_model_is_compared_with_the_version_that_it_replaced(page):
    page.add({"wedge.obj": WEDGE.replace("v 0 2 0", "v 0 4 0")}, folder="new/")
    page.wait_for("done")
    page.choose("#against", "wedge.obj (replaced)")
    height, width, _ = page.picture().shape
    assert (width, height) == (3 * 32, 32 + 32 // 12) and "added" in page["#legend"].text
    page.choose("#against", "Nothing")
    assert page.picture().shape == (32, 32, 3) and not page["#legend"].is_displayed()


def test_a_folder_gives_its_catalogue(page):
    page.write({"shop/a.obj": WEDGE, "shop/sub/b.obj": WEDGE, "shop/broken.obj": "v 1\nf 1 2 3\n"})
    page.drop(page.folder / "shop")
    page.wait_for_main("shop/a.obj")
    _, content = page.download(lambda: page.pick("Download a catalogue"))
    assert set(zipfile.ZipFile(io.BytesIO(content)).namelist()) == {
        "a.png", "sub/b.png", "manifest.json", "index.html"}
    assert "1 failed" in page["#status"].text
