"""Pictures are written whole, and never at the cost of another file."""
import resource
import signal
import subprocess

import pytest

from work_folder import BALL, RED, SQUARE, picture, textured
from support import BINARY, read_folder, wait_until


@pytest.mark.parametrize("flags", [[], ["--overwrite"], ["-o", "chair.png"], ["-o", ".alias"],
                                   ["--out-dir", "../work"]])
@pytest.mark.parametrize("model", [textured("chair", "chair.png"), textured("chair", "CHAIR.PNG"),
                                   {"chair.obj": SQUARE}])
def test_a_models_own_texture_is_never_replaced(work, model, flags):
    work.put({**model, "chair.png": picture(RED)})
    (work / ".alias").symlink_to("chair.png")
    assert "would replace" in work.refusal("chair.obj", "--size", 16, *flags)
    assert (work / "chair.png").read_bytes() == picture(RED)


@pytest.mark.parametrize("user", ["a", "z"])
@pytest.mark.parametrize("name", ["m.png", "C:\\M.png", "m.tga", "link.png"])
def test_another_inputs_texture_is_never_replaced(work, user, name):
    work.put({**textured(user, name), "m.scn": BALL, "m.png": picture(RED),
              "n.scn": BALL, "n.png": picture(RED)})
    (work / "link.png").symlink_to("m.png")
    refusal = work.refusal(".", "--overwrite", "--workers", 1)
    assert f"m.png, which {user}.obj uses" in refusal and "1 of 3 inputs failed" in refusal
    assert (work / "m.png").read_bytes() == picture(RED)
    assert (work / "n.png").read_bytes() == work.png("n.scn")


@pytest.mark.parametrize("content", [picture(RED), picture(RED, "WEBP"), b"",
                                     b"version https://git-lfs.github.com/spec/v1\n"])
def test_someone_elses_file_is_replaced_only_on_request(work, content):
    work.put({"a.scn": BALL, "a.png": content})
    assert "--overwrite" in work.refusal("a.scn")
    assert (work / "a.png").read_bytes() == content
    for flags in ["--overwrite"], ["-o", "a.png"]:
        work.put({"a.png": content}).run("render", "a.scn", *flags)
        assert (work / "a.png").read_bytes() == work.png("a.scn")


@pytest.mark.parametrize("out_dir", [".", "thumbnails"])
@pytest.mark.parametrize("files", [
    {"chair.obj": SQUARE},
    {**textured("chair", "C:\\table.png"), "table.scn": BALL},
    {**textured("chair", "table.png"), "table.scn": BALL}])
def test_one_runs_pictures_do_not_change_the_next(work, files, out_dir):
    command = "render", ".", "--size", 16, "--missing", "skip", "--out-dir", out_dir
    alone = work.put(files).png("chair.obj", "--size", 16, "--missing", "skip")
    for _ in range(2):
        work.run(*command)
        assert (work / out_dir / "chair.png").read_bytes() == alone


def test_a_render_may_serve_as_a_texture(work):
    work.put({"ball.scn": BALL, **textured("a", "ball.png")}).run("render", "ball.scn")
    assert work.inspect("a.obj")["textures"] == ["ball.png"]


def test_a_link_in_a_pictures_place_is_replaced_and_not_followed(work):
    work.put({"a.scn": BALL, "../notes": "keep"})
    (work / "a.png").symlink_to("../notes")
    assert "--overwrite" in work.refusal("a.scn")
    work.run("render", "a.scn", "--overwrite")
    assert (work / "../notes").read_text() == "keep" and not (work / "a.png").is_symlink()


def test_a_write_that_fails_keeps_the_old_picture(work):
    work.put({"a.scn": BALL}).run("render", "a.scn")
    before = read_folder(work.path)
    result = work.run("render", "a.scn", "--size", 3000, "--samples", 1, status=1,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (32768, 32768)))
    assert "can't write a.png: File too large" in result.stderr
    assert read_folder(work.path) == before
    assert "Not a directory" in work.refusal("a.scn", "--out-dir", "a.scn/out")
    assert "No space left" in work.refusal("a.scn", "-o", "/dev/full")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_only_whole_pictures(work, number):
    work.put({f"in/{i}.scn": BALL for i in range(3000)})
    whole = work.png("in/0.scn")
    for turn in range(3):
        command = [BINARY, "render", "in", "--workers", "8", "--out-dir", f"out{turn}"]
        with subprocess.Popen(command, cwd=work.path,
                              preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
            wait_until((work / f"out{turn}/0.png").exists)
            process.send_signal(number)
        assert process.returncode in (-number, 0)
        for name, content in read_folder(work / f"out{turn}").items():
            assert name.endswith(".png") and content == whole
