"""Catalogues: choosing models, raypost.options, the manifest, drawing what changed, and pruning."""
import hashlib
import json
import random
import re
import shutil
import signal
import subprocess
import tarfile

import pytest

from support import BINARY, read_folder, wait_until
from work_folder import BALL, BLUE, GREEN, RED, SQUARE, hue, picture, textured

FLAGS = ["--out-dir", "site", "--size", 16]
LINES = SQUARE + "l 1 2\n"
BROKEN = SQUARE + "f 1 2 987\n"


def manifest(work):
    return json.loads((work / "site/manifest.json").read_text())


def models(work):
    return {entry["model"]: entry for entry in manifest(work)["models"]}


def pictures(work):
    return sorted(name for name in work.names("site") if not name.endswith((".json", ".html")))


def drawn(work, *flags, source="a", status=0):
    """Runs a catalogue, and returns the pictures that it wrote."""
    def stamps():
        return {name: (path.stat().st_ino, path.stat().st_mtime_ns)
                for path in (work / "site").rglob("*.png")
                for name in [str(path.relative_to(work / "site"))]}
    before = stamps()
    work.run("render", source, "--manifest", *FLAGS, *flags, status=status)
    return sorted(name for name, stamp in stamps().items() if before.get(name) != stamp)


def test_a_healthy_repository_has_a_short_log(work):
    work.put({f"a/{n}.obj": LINES for n in range(30)})
    work.put({"a/x.step": "", "a/y.stp": "", "a/z.blend": "", "a/README": ""})
    log = work.run("render", "a", *FLAGS).stderr.splitlines()
    assert len(log) == 3
    assert "29 more warnings like" in log[1]
    assert log[2].endswith("skipped 3 files that raypost doesn't read: 2 STEP, 1 Blender (.blend)")


def test_a_failure_is_said_once_and_spares_the_rest(work):
    work.put({"a/bad.obj": BROKEN, "a/good.obj": SQUARE})
    assert work.run("render", "a", "--gallery", *FLAGS, status=1).stderr.count("bad.obj") == 1
    assert pictures(work) == ["good.png"]
    assert models(work)["bad.obj"]["error"]["file"] == "bad.obj"
    assert models(work)["bad.obj"]["error"]["line"] == 10


@pytest.mark.parametrize("flags, expected", [
    ("--include *.obj", "old/c p/b p/q/d top"), ("--include /*.obj", "top"),
    ("--exclude old", "ball p/b p/q/d top"), ("--include p/*.obj", "p/b"),
    ("--include p/** --exclude q/", "p/b"), ("--include **/q/*", "p/q/d"),
    ("--include top.obj --include [bc].obj", "old/c p/b top"), ("--include p/**/b.obj", "p/b"),
])
def test_patterns_choose(work, flags, expected):
    work.put({f"a/{name}.obj": SQUARE for name in ["top", "p/b", "old/c", "p/q/d"]})
    work.put({"a/ball.scn": BALL}).run("render", "a", *FLAGS, *flags.split())
    assert pictures(work) == [f"{name}.png" for name in expected.split()]


def test_nearer_files_and_later_lines_win_and_flags_over_all(work):
    work.put({f"a/{name}.obj": SQUARE for name in ["x", "p/y", "p/z z", "old/w", "old/keep"]})
    work.put({"a/raypost.options": "\ufeff# sizes\r\n* size=10\r\np/** size=12 zoom=2 # why\r\n"
                                   "old/** skip\r\nkeep.obj skip=false format=jpeg",
              "a/p/raypost.options": '"z z.obj" size=14\n'})
    work.run("render", "a", "--out-dir", "site")
    sizes = {name: len(work.open(f"site/{name}")) for name in pictures(work)}
    assert sizes == {"x.png": 10, "p/y.png": 12, "p/z z.png": 14, "old/keep.jpg": 10}
    work.run("render", "a", *FLAGS)
    assert len(work.open("site/p/z z.png")) == 16
    assert work.inspect("a/p/y.obj", "--root", "a")["width"] == 12


@pytest.mark.parametrize("line, cause", [
    ("* size=big", "size must be"), ("* out-dir=/tmp", "unknown option"), ("*", "needs a pattern"),
    ("* main=x.obj", "can't be set"), ('"x size=1', "not closed")])
def test_a_bad_rule_names_its_line(work, line, cause):
    work.put({"a/x.obj": SQUARE, "a/raypost.options": f"\n{line}\n"})
    assert re.match(f"a/raypost.options:2: .*{cause}", work.refusal("a", *FLAGS, status=2))


def test_a_rule_reaches_no_further_than_a_model(work):
    work.put({"a/x.obj": SQUARE, "a/raypost.options": "* environment=../private.png",
              "private.png": picture(RED)})
    assert "outside" in work.refusal("a", *FLAGS)


def test_the_manifest_is_the_same_wherever_the_repository_lies(work):
    files = {**textured("a/p/x", "/home/artist/skin.tga"), "a/p/skin.png": picture(RED),
             **textured("a/bad", "none.png")}
    other = work.put(files).aside(files)
    work.run("render", "a", "--gallery", *FLAGS, status=1)
    other.run("render", other / "a", "--gallery", "--size=16", "--out-dir", other / "site",
              status=1)
    assert read_folder(work / "site") == read_folder(other / "site")
    entry = models(work)["p/x.obj"]
    assert manifest(work)["format"] == 1 and entry["inspect"]["triangles"] == 2
    assert entry["inputs"] == [
        {"path": name, "sha256": hashlib.sha256((work / "a" / name).read_bytes()).hexdigest()}
        for name in ["p/skin.png", "p/x.mtl", "p/x.obj"]]


def test_only_what_changed_is_drawn(work):
    work.put({**textured("a/x", "skin.png"), "a/skin.png": picture(RED), "a/ball.scn": BALL})
    assert drawn(work) == ["ball.png", "x.png"]
    assert drawn(work.put({"a/skin.png": picture(RED), "a/README": "new"})) == []
    assert drawn(work.put({"a/skin.png": picture(GREEN)})) == ["x.png"]
    assert drawn(work.put({"a/raypost.options": "x.obj zoom=2"})) == ["x.png"]
    assert drawn(work.put({"site/ball.png": (work / "site/x.png").read_bytes()})) == ["ball.png"]
    assert drawn(work, "--force") == drawn(work, "--samples", 2) == ["ball.png", "x.png"]


@pytest.mark.parametrize("arrival", ["p/skin.png", "p/textures/skin.png", "p/skin.jpg", "skin.png"])
def test_a_file_that_was_absent_counts(work, arrival):
    work.put(textured("a/p/x", "skin.png"))
    drawn(work, "--missing", "skip")
    assert drawn(work.put({"a/p/other.png": picture(RED)}), "--missing", "skip") == []
    assert drawn(work.put({f"a/{arrival}": picture(BLUE)}), "--missing", "skip") == ["p/x.png"]
    assert hue(work.open("site/p/x.png")) == BLUE


def test_any_edits_end_as_a_fresh_run_would(work):
    chance = random.Random(15)
    versions = {"x.obj": [SQUARE, textured("x", "")["x.obj"], BROKEN], "p/y.obj": [SQUARE, LINES],
                "x.mtl": ["newmtl skin\nmap_Kd t.png", "newmtl skin\nKd 0 1 0"],
                "p/spare.mtl": ["newmtl m\nKd 1 0 0"], "t.png": [picture(RED), picture(BLUE)],
                "p/t.png": [picture(GREEN)], "raypost.options": ["* zoom=2", "p format=jpeg"]}
    work.put({"a/ball.scn": BALL})
    for _ in range(30):
        name = chance.choice(sorted(versions))
        content = chance.choice([None, *versions[name] * 2])
        work.put({f"a/{name}": content}) if content else (work / "a" / name).unlink(missing_ok=True)
        for folder in "site", "fresh":
            subprocess.run([BINARY, "render", "a", "--size=12", "--missing=skip", "--prune",
                            "--out-dir", folder], cwd=work.path, capture_output=True)
        fresh = json.loads((work / "fresh/manifest.json").read_text())
        assert manifest(work)["models"] == fresh["models"]
        shutil.rmtree(work / "fresh")


@pytest.mark.parametrize("name, content, cause", [
    ("manifest.json", '{"name": "raypost demo"}', "didn't write"),
    ("manifest.json", '{"generator": "raypost", "format": 2}', "newer"),
    ("index.html", "<!doctype html><title>raypost</title>", "didn't write")])
def test_another_file_is_never_replaced(work, name, content, cause):
    work.put({"a/x.obj": SQUARE, f"site/{name}": content})
    assert cause in work.refusal("a", "--gallery", "--overwrite", "--force", *FLAGS)
    work.run("render", "a", *FLAGS)
    assert (work / "site" / name).read_text() == content


def test_a_garbled_manifest_is_made_anew(work):
    drawn(work.put({"a/x.obj": SQUARE}))
    whole = (work / "site/manifest.json").read_text()
    assert drawn(work.put({"site/manifest.json": whole[:90] + "<<<<<<< ours"})) == ["x.png"]
    assert (work / "site/manifest.json").read_text() == whole


def test_prune_removes_only_the_pictures_of_models_that_are_gone(work):
    drawn(work.put({f"a/{name}.obj": SQUARE for name in ["gone", "painted", "left", "bad", "x"]}))
    work.run("render", "a/x.obj", "-o", "site/hero.png", "--size", 8)
    (work / "a/gone.obj").unlink()
    (work / "a/painted.obj").unlink()
    drawn(work.put({"site/painted.png": picture(RED), "a/bad.obj": BROKEN}), status=1)
    assert "gone.png" in pictures(work) and "gone.obj" not in models(work)
    drawn(work, "--prune", source="typo", status=1)
    assert "gone.png" in pictures(work)
    drawn(work, "--prune", "--exclude", "left.obj", status=1)
    assert pictures(work) == ["bad.png", "hero.png", "left.png", "painted.png", "x.png"]


def test_prune_stays_in_the_output_folder_whatever_the_manifest_says(work):
    drawn(work.put({"a/x.obj": SQUARE}))
    work.put({"away/v.png": (work / "site/x.png").read_bytes()})
    (work / "site/link").symlink_to("../away")
    (work / "site/v.png").symlink_to("../away/v.png")
    edited = manifest(work)
    edited["leftovers"] = [{"model": f"{stem}.obj", "picture": f"{stem}.png"}
                           for stem in ["../away/v", str(work / "away/v"), "link/v", "v"]] + [7]
    drawn(work.put({"site/manifest.json": json.dumps(edited)}), "--prune")
    assert (work / "away/v.png").exists() and (work / "site/v.png").is_symlink()


def test_named_files_update_the_catalogue_under_the_root(work):
    drawn(work.put({"a/p/x.obj": SQUARE, "a/p/x.scn": BALL, "a/y.obj": SQUARE}))
    work.put({"a/p/x.obj": LINES})
    assert drawn(work, "--root", "a", source="a/p/x.obj") == ["p/x.obj.png"]
    assert list(models(work)) == ["p/x.obj", "p/x.scn", "y.obj"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_a_true_manifest(work, ending):
    drawn(work.put({f"a/{n}.obj": SQUARE for n in range(4)} | {"a/z.scn": BALL}))
    before = (work / "site/1.png").read_bytes()
    work.put({"a/raypost.options": "1.obj size=20\nz.scn size=4096 samples=256"})
    flags = ["render", "a", "--manifest", "--out-dir", "site", "--workers", "2"]
    with subprocess.Popen([BINARY, *flags], cwd=work.path) as process:
        try:
            wait_until(lambda: (work / "site/1.png").read_bytes() != before)
        finally:
            process.send_signal(ending)
    assert not manifest(work)["complete"] and "z.scn" not in models(work)
    for entry in models(work).values():
        content = (work / "site" / entry["picture"]).read_bytes()
        assert hashlib.sha256(content).hexdigest() == entry["picture_sha256"]


def test_an_archive_of_several_models_is_a_folder(work):
    work.put({**textured("a/p/x", "skin.png"), "a/textures/skin.png": picture(RED),
              "a/y.obj": SQUARE, "a/raypost.options": "y.obj zoom=2"})
    with tarfile.open(work / "a.tar.gz", "w:gz") as archive:
        archive.add(work / "a", "a")
    assert drawn(work) == ["p/x.png", "y.png"]
    assert drawn(work, source="a.tar.gz") == []
    work.run("render", "a.tar.gz", "--manifest", "--size", 16, "--out-dir", "again")
    assert read_folder(work / "again") == read_folder(work / "site")


def test_annotations_keep_names_as_text(work):
    work.put({"::stop,%\n##[x].obj": BROKEN, "w.obj": LINES})
    log = work.run("render", ".", *FLAGS, status=1, env={"GITHUB_ACTIONS": "true"}).stderr
    commands = sorted(line for line in log.splitlines() if line.lstrip().startswith("::"))
    assert [line.split("::")[1] for line in commands] == [
        r"error file=%3A%3Astop%2C%25\x0A\x23#[x].obj,line=10", "warning file=w.obj,line=10"]
    assert "##[" not in log
