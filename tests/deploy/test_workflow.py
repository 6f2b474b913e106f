"""The shell steps of docker/thumbnails.yml, run as GitHub runs them."""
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
while [ "$1" != "$RAYPOST_IMAGE" ]; do shift; done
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


@pytest.fixture(params=STEPS)
def run_step(request, tmp_path, assets, start_server):
    (tmp_path / "docker").write_text(DOCKER)
    (tmp_path / "docker").chmod(0o755)
    env = {**WORKFLOW["env"], "PATH": f"{tmp_path}:{os.environ['PATH']}", "RUNNER_TEMP": tmp_path,
           "RAYPOST_IMAGE": "the-image", "RAYPOST_TOKEN": "the-token",
           "RAYPOST_URL": start_server(env={"RAYPOST_TOKEN": "the-token"}).url}
    return lambda: subprocess.run(["bash", "-eo", "pipefail", "-c", STEPS[request.param]], env=env,
                                  cwd=assets.parent, text=True, timeout=120,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def test_good_assets_get_their_thumbnails(run_step, assets, tmp_path):
    step = run_step()
    assert step.returncode == 0, step.stdout
    run("render", assets, "--size", 256, "--out-dir", tmp_path / "expected", check=True)
    pictures = read_folder(assets.parent / "thumbnails")
    assert len(pictures) == 3
    assert pictures == read_folder(tmp_path / "expected")


@pytest.mark.parametrize("text, cause", [
    pytest.param(TRIANGLE + "f 1 2 987\n", "987", id="bad index"),
    pytest.param("mtllib absent.mtl\nusemtl a\n" + TRIANGLE, "absent.mtl", id="missing file"),
])
def test_a_broken_asset_fails_the_step_and_spares_the_rest(run_step, assets, text, cause):
    (assets / "props/broken.obj").write_text(text)
    step = run_step()
    assert step.returncode == 1
    assert any("assets/props/broken.obj" in line and cause in line
               for line in step.stdout.splitlines()), step.stdout
    assert len(read_folder(assets.parent / "thumbnails")) == 3


def test_a_folder_without_models_fails(run_step, assets):
    shutil.rmtree(assets)
    assets.mkdir()
    assert run_step().returncode == 1
