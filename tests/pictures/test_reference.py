"""Every kernel against the reference renderer, and against each other."""
import os
from itertools import combinations

import pytest

import reference
from figures import share_off
from random_scenes import write_scene
from support import ROOT, read_folder

EXAMPLES = sorted({path.parent for kind in ("scn", "obj")
                   for path in ROOT.glob(f"static/examples/*/*.{kind}")})
DRINK = ROOT / "static/examples/drink"


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 16))))
def test_a_random_scene_matches_the_reference(kernels, tmp_path, seed):
    texture_filter = write_scene(tmp_path, seed)
    expected = reference.render(tmp_path / "scene.scn", texture_filter)
    for name, server in kernels.items():
        picture = server.render(read_folder(tmp_path), samples=1, filter=texture_filter).pixels()
        assert share_off(picture, expected) <= 0.005, name


def baseline_and_fused(kernels, files, mode, **options):
    """The baseline's picture, and the one that all kernels with fused multiply-adds must draw."""
    if len(kernels) < 2:
        pytest.skip("this CPU runs only one kernel")
    pictures = {name: server.render(files, **options).pixels(mode)
                for name, server in kernels.items()}
    baseline = pictures.pop("baseline")
    for first, second in combinations(pictures, 2):
        assert (pictures[first] == pictures[second]).all(), (first, second)
    return baseline, next(iter(pictures.values()))


def assert_kernels_agree(kernels, files, **options):
    baseline, fused = baseline_and_fused(kernels, files, "RGBA", **options)
    assert share_off(fused, baseline) <= 0.002


@pytest.mark.parametrize("look", ["classic", "studio"])
@pytest.mark.parametrize("seed", [4, 5, 7, 15, 23])
def test_kernels_agree_on_random_scenes(kernels, tmp_path, seed, look):
    texture_filter = write_scene(tmp_path, seed)
    assert_kernels_agree(kernels, read_folder(tmp_path), filter=texture_filter, look=look)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_kernels_agree_on_the_examples(kernels, example):
    short_paths = {"depth": 10} if example == DRINK else {}
    assert_kernels_agree(kernels, read_folder(example), size=200, **short_paths)


def test_long_paths_in_glass_differ_on_the_baseline_only_in_grain(kernels):
    """Each curved surface magnifies a rounding, so after a dozen a path may take another way."""
    baseline, fused = baseline_and_fused(kernels, read_folder(DRINK), "RGB", size=200)
    assert abs(fused - baseline).mean() < .1


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_worker_counts_agree_on_the_examples(start_server, example):
    files = read_folder(example)
    replies = [start_server("--workers", count).render(files, size=333) for count in (1, 5)]
    assert replies[0].status == 200 and replies[0].body == replies[1].body
