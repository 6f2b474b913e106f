"""The shell steps of docker/thumbnails.yml, run as GitHub runs them."""
import json
import os
import shutil
import subprocess

import pytest
import yaml

from support import BINARY, ROOT, read_folder, run

WORKFLOW = yaml.safe_load((ROOT / "docker/thumbnails.yml").read_text())
STEPS = {step["name"]: step["run"] for step in WORKFLOW["jobs"]["thumbnails"]["steps"]
         if "run" in step}
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

# Stands in for `docker run ... IMAGE`. `make image` tests the image itself.
DOCKER = f"""#!/bin/sh
while [ "$1" != "ghcr.io/owner/raypost" ]; do shift; done
shift
exec "{BINARY}" "$@"
"""


@pytest.fixture
def assets(tmp_path):
    folder = tmp_path / "checkout/assets"
    shutil.copytree(ROOT / "static/examples/lighthouse", folder / "light house")
    (folder / "props/flat").mkdir(parents=True)
    (folder / "props/flat/it's; $(odd).OBJ").write_text(
        "mtllib ../../shared.mtl\nusemtl red\n" + TRIANGLE)
    (folder / "shared.mtl").write_text("newmtl red\nKd 1 0 0\n")
    (folder / "plain.obj").write_text(TRIANGLE)
    return folder


@pytest.fixture
def run_step(tmp_path, assets):
    """As on a fork's pull request, there is no secret and no variable."""
    (tmp_path / "docker").write_text(DOCKER)
    (tmp_path / "docker").chmod(0o755)
    env = {name: value.replace("${{ github.repository_owner }}", "Owner")
           for name, value in WORKFLOW["env"].items()}
    env |= {"PATH": f"{tmp_path}:{os.environ['PATH']}", "GITHUB_ACTIONS": "true",
            "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
    return lambda name: subprocess.run(
        ["bash", "-eo", "pipefail", "-c", STEPS[name]], env=env, cwd=assets.parent, text=True,
        timeout=120, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_it_needs_nothing_that_a_fork_lacks():
    assert "secrets." not in str(WORKFLOW) and "vars." not in str(WORKFLOW)


def test_good_assets_get_their_gallery(run_step, assets, tmp_path):
    step = run_step("Draw the catalogue")
    assert step.returncode == 0, step.stdout
    run("render", assets, "--size", 256, "--gallery", "--out-dir", tmp_path / "site", check=True)
    files = read_folder(assets.parent / "thumbnails/gallery")
    assert len(files) == 5 and files == read_folder(tmp_path / "site")


def test_a_broken_asset_fails_the_steps_and_spares_the_rest(run_step, assets, tmp_path):
    (assets / "props/broken.obj").write_text(TRIANGLE + "f 1 2 987\n")
    step = run_step("Draw the catalogue")
    assert step.returncode == 1
    assert "::error file=assets/props/broken.obj,line=5::" in step.stdout
    assert len(read_folder(assets.parent / "thumbnails")) == 5
    assert run_step("Show what changed").returncode == 1
    assert "3 added, 1 failed" in (tmp_path / "summary").read_text()


def test_a_pull_request_shows_what_changed(run_step, assets, tmp_path):
    shutil.copytree(assets, assets.parent / ".base/assets")
    (assets / "plain.obj").write_text(TRIANGLE.replace("v 1", "v 2"))
    step = run_step("Show what changed")
    assert step.returncode == 0, step.stdout
    assert "1 changed, 2 unchanged" in (tmp_path / "summary").read_text()
    changes = assets.parent / "thumbnails/changes"
    change, = json.loads((changes / "summary.json").read_text())["changes"]
    assert (changes / change["picture"]).exists()


def test_a_folder_without_models_fails(run_step, assets):
    shutil.rmtree(assets)
    assets.mkdir()
    assert run_step("Draw the catalogue").returncode == 1
