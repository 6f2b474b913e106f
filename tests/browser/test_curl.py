"""The copied command, run by a shell, gives the picture on the page."""
import json
import os
import random
import string
import subprocess

import numpy as np
import pytest
from selenium.webdriver import Keys

from samples import BLUE, GREEN, TEXTURED, WEDGE, disc
from support import pixels, wait_until

AWKWARD = "-a b'c\"d;type=x,$(touch ran)`touch ran`!é"


def copy(page):
    page.devtools("Browser.grantPermissions",
                  {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
    page.press("Copy as curl")
    wait_until(lambda: page["#curl-title"].text == "Copied")
    return page.script("return navigator.clipboard.readText()")


def run(page, command, shell="sh", **environment):
    """The bytes that the command writes."""
    subprocess.run([shell, "-c", command], cwd=page.folder, check=True, timeout=120,
                   capture_output=True,
                   env={"PATH": os.environ["PATH"], "TMPDIR": page.folder, **environment})
    assert not (page.folder / "ran").exists()
    return max(page.folder.glob("*-render.png"), key=os.path.getmtime).read_bytes()


def copy_and_run(page, shell="sh", **environment):
    command = copy(page)
    return command, pixels(run(page, command, shell, **environment))


def test_a_model_with_options_and_a_view(page):
    page.add({"wedge.obj": WEDGE})
    page.set_size(64)
    page.choose("#background", "Black")
    page.wait_for_main("wedge.obj")
    page["#picture"].send_keys(Keys.LEFT)
    shown = page.picture()
    command, written = copy_and_run(page)
    assert np.array_equal(written, shown)
    assert "printf" not in command and "-F file=@wedge.obj" in command


def test_an_edited_example_needs_no_files(page):
    page.set_size(96)
    page.edit("glass.scn").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "gamma 1 # it's $HOME\n")
    shown = page.picture()
    assert np.array_equal(copy_and_run(page)[1], shown)


def test_a_folder(page):
    page.write({f"my toy/{name}": content for name, content in TEXTURED.items()})
    page.drop(page.folder / "my toy")
    page.wait_for_main("my toy/ball.scn")
    assert copy_and_run(page)[1][16, 16].tolist() == GREEN


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_awkward_names_and_text_are_only_data(page, shell):
    scene = disc(BLUE) + f"# {AWKWARD} \x1b[201~ \x9b %s \\n\n"
    page.add({f"{AWKWARD}.mtl": "newmtl a\n", f"{AWKWARD}.scn": scene})
    page.edit(f"{AWKWARD}.scn").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "\n")
    page.wait_for_main(f"{AWKWARD}.scn")
    command, written = copy_and_run(page, shell)
    assert written[16, 16].tolist() == BLUE
    assert command.replace("\n", "").isprintable()
    saved, = page.folder.glob("tmp.*/.0")
    assert saved.read_text() == scene + "\n"


def test_random_names_reach_the_server_unchanged(page):
    generator = random.Random(5)
    alphabet = sorted(set(string.punctuation + " aé雪") - set("/\\"))
    for first in "-@<;\"'":
        name = f"{first}{''.join(generator.choices(alphabet, k=40))}.scn"
        page.drop(*page.write({name: disc(BLUE)}))
        page.wait_for_main(name)
        report = json.loads(run(page, copy(page).replace("/v1/render", "/v1/inspect")))
        assert report["main"] == name
        page.press("Done")


def test_only_what_is_used_is_named_even_from_two_folders(page):
    page.add({"ball.scn": TEXTURED["ball.scn"], "ball.mtl": TEXTURED["ball.mtl"],
              "ball.blend": "BLENDER", "other.mtl": "newmtl other\n"})
    page.wait_for("failed")
    page.add({"skin.ppm": TEXTURED["skin.ppm"]}, folder="elsewhere/")
    page.wait_for("done")
    command, written = copy_and_run(page)
    assert written[16, 16].tolist() == GREEN
    assert "ball.blend" not in command and "other.mtl" not in command


def test_a_failed_command_keeps_the_last_picture_and_says_why(page):
    page.add({"blue.scn": disc(BLUE)})
    page.wait_for("done")
    command = copy(page)
    good = run(page, command)
    page.write({"blue.scn": "spere"})
    with pytest.raises(subprocess.CalledProcessError) as failure:
        run(page, command)
    assert b"spere" in failure.value.stderr
    assert (page.folder / "blue-render.png").read_bytes() == good


def test_the_token_is_named_but_not_copied(blank, start_server):
    blank.open(start_server(env={"RAYPOST_TOKEN": "open-sesame-0123456789"}))
    blank.wait_for("failed")
    blank.set_size(64)
    blank.wait_for("failed")
    blank["#token"].send_keys("open-sesame-0123456789", Keys.ENTER)
    shown = blank.picture()
    command, written = copy_and_run(blank, RAYPOST_TOKEN="open-sesame-0123456789")
    assert np.array_equal(written, shown) and "sesame" not in command
