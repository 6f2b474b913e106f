"""Options, orbiting and Download."""
import numpy as np
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from samples import GREEN_IMAGE, WEDGE, WHITE
from support import pixels, wait_until

MODEL = {"wedge.obj": WEDGE}


def show_model(page):
    page.set_size(96)
    page.add(MODEL)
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


def test_the_wheel_zooms_and_leaves_a_studio_scene_its_camera(page, server):
    scene = {"own.scn": "studio\nimage 64 64\nbackground 1 1 1\nlookat 0 9 1  0 0 0\ncube\n"}
    page.add(scene)
    page.wait_for_main("own.scn")
    page.record_requests()
    ActionChains(page.driver).scroll_from_origin(
        ScrollOrigin.from_element(page["#picture"]), 0, -100).perform()
    wait_until(lambda: page.requests()[-1:] == [{"zoom": "1.22"}])  # a draft comes first
    assert np.array_equal(page.picture(), server.render(scene, zoom=1.22).pixels())


def touch(page, *steps):
    """Each step has the offsets of all fingers from the picture's centre."""
    box = page["#picture"].rect
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    kinds = ["touchStart"] + ["touchMove"] * (len(steps) - 1) + ["touchEnd"]
    for kind, fingers in zip(kinds, [*steps, []]):
        points = [{"x": x + right, "y": y + down, "id": finger}
                  for finger, (right, down) in enumerate(fingers)]
        page.devtools("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_finger_scrolls_or_turns_and_two_zoom(page):
    options = show_model(page)
    touch(page, [(0, 30)], [(2, 24)], [(4, 10)], [(5, -30)])
    assert page.requests() == []
    touch(page, [(-20, 0), (20, 0)], [(-30, 0), (30, 0)], [(-40, 0), (40, 0)])
    wait_until(lambda: page.requests()[-1:] == [{**options, "zoom": "2.00"}])
    touch(page, [(20, 0)], [(0, 0)], [(-20, 0)])
    wait_until(lambda: page.requests()[-1].get("azimuth") == "55")


def test_a_large_model_is_dragged_without_sending_it_again(page):
    page.set_size(64)
    page.wait_for("done")
    page.record_requests()
    page.add({"large.obj": WEDGE + "# padding\n" * 300_000})
    wait_until(lambda: page.requests()[-1:] and "views" in page.requests()[-1])

    def turned():
        """The stand-in after a quarter turn, which is over before a render can begin."""
        return page.script("""
            const turn = () => new KeyboardEvent("keydown", {key: "ArrowLeft"});
            const before = requests.length;
            for (let i = 0; i < 9; i++) picture.dispatchEvent(turn());
            const canvas = document.getElementById("stand-in");
            return !canvas.hidden && requests.length === before && canvas.toDataURL();""")
    wait_until(lambda: turned() != turned())
    page.wait_for("done")
    assert [request.get("samples") for request in page.requests()].count("1") == 1
    assert not page["#stand-in"].is_displayed()


def test_a_texture_leaves_the_view_and_the_up_axis(page):
    options = show_model(page)
    page.choose("#up", "Z")
    page["#picture"].send_keys(Keys.LEFT)
    page.add({"skin.ppm": GREEN_IMAGE})
    page.wait_for("done")
    assert page.requests()[-1] == {**options, "up": "z", "azimuth": "45", "elevation": "25"}


def test_a_size_with_both_sides_typed_just_before_download(page):
    show_model(page)
    page["#size"].send_keys(Keys.CONTROL, "a", Keys.NULL, "96×54")
    _, png = page.download(page["#download"].click)
    assert pixels(png).shape == (54, 96, 3)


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
