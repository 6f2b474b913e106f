"""Arguments, messages and exit statuses."""
import io
import os
import pty
import shutil
import subprocess

import pytest

from work_folder import BALL, GREEN, RED, SQUARE, hue, picture, textured
from support import BINARY, pixels


def test_the_picture_lands_in_the_working_directory_without_a_word(work):
    result = work.put({"scenes/ball.v2.scn": BALL}).run("render", "scenes/ball.v2.scn")
    assert result.stdout + result.stderr == ""
    assert work.open("ball.v2.png").shape == (24, 32, 4)


@pytest.mark.parametrize("options", [
    {}, {"size": 70, "azimuth": -20, "background": "#336699", "compression": "small"},
    {"width": 40, "look": "classic", "samples": 1}])
def test_the_bytes_are_the_servers(work, server, options):
    files = {**textured("a", "maps/a.jpg"), "maps/a.jpg": picture(RED, "JPEG")}
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    assert work.put(files).png("a.obj", *flags) == server.render(files, **options).body
    assert work.inspect("a.obj", *flags) == server.inspect(files, **options).json()


def test_workers_change_no_byte(work):
    work.put({"a.obj": SQUARE})
    assert work.png("a.obj", "--workers", 1) == work.png("a.obj", "--workers=5")


@pytest.mark.parametrize("format, name", [("zip", "a.zip"), ("gztar", "a.tar.gz")])
def test_an_archive_is_rendered_from_its_own_files(work, format, name):
    packed = work.aside({**textured("in/a", "a.ppm"), "in/a.ppm": picture(RED, "PPM")})
    shutil.make_archive(work / "a", format, packed.path)
    work.put({"in/a.ppm": picture(GREEN, "PPM")}).run("render", name, "--size", 16)
    assert hue(work.open("a.png")) == RED


def test_main_picks_from_an_archive_or_a_folder(work):
    work.put({"set/good.scn": BALL, "set/bad.scn": "sphere\nnonsense\n"})
    shutil.make_archive(work / "set", "zip", work / "set")
    assert work.png("set.zip", "--main", "good.scn") == work.png("set", "--main", "good.scn")
    assert work.refusal("set.zip", "--main", "bad.scn").startswith("set.zip/bad.scn:2: ")


def test_an_error_gives_file_and_line_and_writes_nothing(work):
    work.put({"s/a.scn": "mtllib a.mtl\nusemtl a\nsphere\n", "s/a.mtl": "newmtl a\n\nKd red\n"})
    assert work.refusal("s/a.scn").startswith("s/a.mtl:3: ")
    assert work.run("inspect", "s/a.scn", status=1).stdout == ""
    assert work.names() == ["s/a.mtl", "s/a.scn"]


def test_warnings_pass_unless_strict(work):
    work.put({"a.obj": "l 1 2\n" + SQUARE})
    assert work.refusal("--strict", "a.obj").startswith("a.obj:1: ")
    lenient = work.run("render", "--strict", "false", "a.obj", "--size", 8)
    assert lenient.stderr.startswith("a.obj:1: warning: ")


@pytest.mark.parametrize("arguments, words", [
    ([], "name a scene or model"),
    (["a.scn", "--sise", "9"], 'did you mean "size"'),
    (["a.scn", "--size", "big"], "whole number"),
    (["a.scn", "--size"], "needs a value"),
    (["a.scn", "-o", ""], "needs a value"),
    (["a.scn", "--port", "1"], "no flag"),
    (["a.scn", "-x"], "no flag"),
    (["a.scn", "--workers", "0"], "--workers"),
    (["a.scn", "-o", "a.png", "--out-dir", "out"], "not both"),
    (["a.scn", "b.scn", "-o", "a.png"], "--out-dir"),
    (["a.scn", "-o", "."], "--out-dir"),
    (["-o", "a.scn", "b.scn"], "no format that raypost writes"),
])
def test_bad_usage_exits_with_2(work, arguments, words):
    assert words in work.put({"a.scn": BALL, "b.scn": BALL}).refusal(*arguments, status=2)
    assert work.names() == ["a.scn", "b.scn"] and (work / "a.scn").read_text() == BALL


def test_limits_come_from_flags_and_the_environment(work):
    work.put({**textured("a", "t.png"), "t.png": picture(RED)})
    assert "--max-texture-side" in work.refusal("a.obj", "--max-texture-side", 3)
    result = work.run("render", "a.obj", env={"RAYPOST_MAX_PRIMITIVES": "1"}, status=1)
    assert "--max-primitives" in result.stderr


def test_odd_names_work_and_reach_the_terminal_as_text(work):
    work.put({"-a.scn": BALL, "back\\slash.scn": BALL, "\x1b[2J\n.scn": "\x1b]0;title\x07\n"})
    work.run("render", "--", "-a.scn", "back\\slash.scn")
    assert (work / "-a.png").read_bytes() == (work / "back\\slash.png").read_bytes()
    text = work.refusal(".")
    assert "\\x1b[2j\\x0a.scn:1: " in text.lower() and text.replace("\n", "").isprintable()


def test_an_absent_or_foreign_input_is_named(work):
    assert work.refusal("a.obj") == "a.obj: can't read the file: No such file or directory\n"
    assert "STEP" in work.put({"a.stp": "ISO-10303-21;"}).refusal("a.stp")


@pytest.mark.parametrize("command", ["render", "inspect"])
def test_help_lists_options_and_limits(work, command):
    text = work.run(command, "--help").stdout
    assert "--azimuth" in text and "bilinear or bicubic" in text and "--max-memory" in text
    assert ("--out-dir" in text) == (command == "render")
    assert max(map(len, text.splitlines())) <= 100


def on_terminal(work, *arguments):
    """Starts a command, and returns it with what it shows."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen([BINARY, *arguments], cwd=work.path, stdout=theirs, stderr=theirs,
                               env={"TERM": "xterm"})
    os.close(theirs)
    return process, io.FileIO(ours)


def test_a_png_is_not_poured_onto_a_terminal(work):
    process, screen = on_terminal(work.put({"a.scn": BALL}), "render", "a.scn", "-o", "-")
    with process, screen:
        assert process.wait() == 2 and b"terminal" in screen.read(999)


def test_a_terminal_shows_progress_and_is_left_clean(work):
    os.mkfifo(work / "pipe")  # the command waits for its reader, however fast it renders
    process, screen = on_terminal(work.put({"a.scn": BALL}), "render", "a.scn", "-o", "pipe")
    with process, screen:
        shown = screen.read(999)
        assert pixels((work / "pipe").read_bytes()).shape == (24, 32, 3)
        assert process.wait() == 0 and b"% [" in shown
        while not shown.endswith(b"\r\x1b[K"):
            shown += screen.read(999)
        assert b"\n" not in shown
