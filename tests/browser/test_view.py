"""Options, orbiting and Download."""
import numpy as np
from selenium.webdriver import ActionChains, Keys

from samples import WEDGE, WHITE
from support import pixels, wait_until

MODEL = {"wedge.obj": WEDGE}


def show_model(page):
    page.add(MODEL)
    page.set_size(96)
    page.choose("#background", "White")
    page.wait_for_main("wedge.obj")
    page.wait_for("done")
    page.record_requests()
    return {"size": "96", "background": "ffffff"}


def test_only_changed_options_are_sent(page, server):
    page.record_requests()
    page.add(MODEL)
    assert page.picture("RGBA")[0, 0, 3] == 0
    assert page.requests() == [{}]

    page.set_size(64)
    page.choose("#samples", "1")
    page.choose("#background", "White")
    page.choose("#up", "Z")
    options = {"size": "64", "samples": "1", "background": "ffffff", "up": "z"}
    assert np.array_equal(page.picture(), server.render(MODEL, **options).pixels())
    assert page.picture()[0, 0].tolist() == WHITE
    assert page.requests()[-1] == options

    page.choose("#samples", "Auto")
    page.choose("#background", "Colour…")
    assert page.picture()[0, 0].tolist() == [0xf3, 0xe9, 0xd8]
    assert page.requests()[-1] == {"size": "64", "background": "f3e9d8", "up": "z"}


def test_dragging_orbits_with_small_frames_and_ends_with_a_full_one(page, server):
    options = show_model(page)
    drag = ActionChains(page.driver, duration=0).click_and_hold(page["#picture"])
    drag.move_by_offset(-40, 10).move_by_offset(-40, 10).release().perform()
    view = {**options, "azimuth": "75", "elevation": "35"}
    assert np.array_equal(page.picture(), server.render(MODEL, **view).pixels())
    assert page.requests()[0]["samples"] == "1" and page.requests()[-1] == view


def test_keys_orbit_from_the_default_view_and_reset_returns_to_it(page, server):
    options = show_model(page)
    home = page.picture()
    page["#picture"].send_keys(Keys.LEFT, Keys.DOWN, "+")
    expected = server.render(MODEL, **options, azimuth=45, elevation=35, zoom=1.25).pixels()
    assert np.array_equal(page.picture(), expected) and not np.array_equal(expected, home)

    page["#picture"].send_keys(Keys.RIGHT, Keys.UP, "-")
    assert np.array_equal(page.picture(), home)
    page.press("Reset view")
    page.wait_for("done")
    assert page.requests()[-1] == options


def test_dragging_leaves_a_scene_its_own_camera(page):
    page.wait_for_main("glass.scn")
    page.record_requests()
    ActionChains(page.driver, duration=0).drag_and_drop_by_offset(page["#picture"], 50, 0).perform()
    assert page.requests() == []


def test_download_saves_the_picture(page, server):
    options = show_model(page)
    name, png = page.download(lambda: page.press("Download"))
    assert name == "wedge-render.png"
    assert np.array_equal(pixels(png), server.render(MODEL, **options).pixels())


def test_nothing_overflows_a_phone(page):
    page.add({"long-" * 30 + ".scn": "x" * 300})
    page.wait_for("failed")
    page.devtools("Emulation.setDeviceMetricsOverride",
                  {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": False})
    try:
        wait_until(lambda: page.script("return innerWidth") == 320)
        assert page.script("return [...document.querySelectorAll('html, .panel')]"
                           ".filter((box) => box.scrollWidth > box.clientWidth)") == []
    finally:
        page.devtools("Emulation.clearDeviceMetricsOverride", {})


def test_tab_reaches_every_control_and_each_has_a_name(page):
    show_model(page)
    controls = page.script("""
        return [...document.querySelectorAll("a, button, input, select, textarea, summary, img")]
            .filter((control) => control.checkVisibility({visibilityProperty: true}))
            .filter((control) => control.tagName !== "IMG" || control.id === "picture")""")
    page.script("arguments[0].focus()", controls[0])
    for control in controls:
        assert page.driver.switch_to.active_element == control
        assert control.accessible_name
        ActionChains(page.driver).send_keys(Keys.TAB).perform()
