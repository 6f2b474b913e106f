"""A catalogue's gallery, opened from the disk."""
import pytest

from support import run, wait_until

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n"
ODD = "<img src=x onerror=alert(1)> #?%41 <!--<script>.obj"


@pytest.fixture
def gallery(browser, tmp_path):
    files = {f"many/{n}.obj": TRIANGLE for n in range(200)}
    files |= {ODD: TRIANGLE + "l 1 2\n", "bad.obj": TRIANGLE + "f 1 2 987\n",
              "few/x.obj": "mtllib x.mtl\nusemtl </script>oak\n" + TRIANGLE,
              "few/x.mtl": "newmtl </script>oak\nKd 1 0 0\n"}
    for name, text in files.items():
        (tmp_path / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "a" / name).write_text(text)
    run("render", tmp_path / "a", "--size", 8, "--gallery", "--out-dir", tmp_path / "site")
    browser.get((tmp_path / "site/index.html").as_uri())
    yield browser
    assert browser.get_log("browser") == []


def names(page):
    return page.execute_script(
        "return [...document.querySelectorAll('.card b')].map((name) => name.textContent)")


def test_names_stay_text_and_cards_come_as_needed(gallery):
    assert names(gallery)[:3] == [ODD, "bad.obj", "x.obj"] and len(names(gallery)) < 200
    wait_until(lambda: gallery.execute_script("return document.images[0].naturalWidth") == 8)
    wait_until(lambda: gallery.execute_script("scrollTo(0, 1e6)") or len(names(gallery)) == 203)


def test_search_folders_and_problems_narrow_it(gallery):
    gallery.find_element("id", "problems").click()
    assert names(gallery) == [ODD, "bad.obj"]
    gallery.find_element("id", "problems").click()
    gallery.find_element("partial link text", "few").click()
    wait_until(lambda: names(gallery) == ["x.obj"])
    gallery.back()
    gallery.find_element("id", "search").send_keys("OAK")
    gallery.find_element("class name", "card").click()
    details = gallery.find_element("id", "details").text
    assert "</script>oak" in details and "1 × 2 × 0" in details
