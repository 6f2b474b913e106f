"""Sheets of views, turntables, and the formats of pictures."""
import io
import tarfile

import numpy as np
import pytest
from PIL import Image, ImageSequence

from work_folder import BALL, RED, SQUARE, hue, picture, textured

# A post with one arm, which looks different from every side.
POST = "studio\ncube\nscale .2 1 .2\ncube\nscale .5 .1 .1\ntranslate .7 .8 0\n"


def frames(file):
    return [np.array(frame.convert("RGBA"), int)
            for frame in ImageSequence.Iterator(Image.open(io.BytesIO(file)))]


def cells(sheet, side):
    return [sheet[y:y + side, x:x + side] for y in range(0, len(sheet), side)
            for x in range(0, sheet.shape[1], side)]


def outline(cell):
    rows, columns = np.nonzero(cell[..., 3] > 127)
    return columns.min(), columns.max(), rows.min(), rows.max()


def on_white(image):
    return 255 - (255 - image[..., :3]) * (image[..., 3:] / 255)


@pytest.fixture
def post(work):
    work.put({"post.scn": POST})
    return lambda *flags: work.png("post.scn", "--size", 64, "--shadow=false", *flags)


@pytest.mark.parametrize("flags, columns, rows", [
    (["--views", "front,right,top,iso"], 2, 2), (["--views", "front, TOP, iso"], 3, 1),
    (["--views", 24], 6, 4), (["--views", 7], 3, 3), (["--views", 5, "--columns", 1], 1, 5),
    (["--views", 2, "--columns", 9], 2, 1), (["--columns", 3], 1, 1)])
def test_the_grid(work, post, flags, columns, rows):
    assert frames(post(*flags))[0].shape == (64 * rows, 64 * columns, 4)
    report = work.inspect("post.scn", "--size", 64, *flags)
    assert (report["width"], report["height"]) == (64 * columns, 64 * rows)


def test_spare_cells_show_the_background(post):
    assert not cells(frames(post("--views", 7))[0], 64)[8].any()
    sheet = frames(post("--views", 7, "--background", "204060"))[0]
    assert (cells(sheet, 64)[8] == (0x20, 0x40, 0x60, 255)).all()


def test_named_views_share_one_scale(post):
    sheet = post("--views", "front,back,right,left,top,bottom", "--projection", "orthographic")
    front, back, right, left, top, bottom = cells(frames(sheet)[0], 64)
    assert outline(front)[2:] == outline(right)[2:] == outline(left)[2:]
    assert outline(front)[:2] == outline(top)[:2] == outline(bottom)[:2]
    assert front[50, 22, 3] and not front[50, 41, 3] and back[50, 41, 3]


@pytest.mark.parametrize("projection", ["perspective", "orthographic"])
def test_a_turntable_neither_jumps_nor_breathes_nor_leaves_the_frame(work, projection):
    work.put({"a.scn": "studio\nsphere 0 3 0 1\nsphere 2 0 0 .3\nsphere -2 0 0 .3\n"})
    views = frames(work.png("a.scn", "--size", 64, "--animate", 1, "--shadow=false",
                            "--projection", projection))
    assert len(views) == 24
    assert len({outline(view[:28]) for view in views}) == 1
    assert min(min(outline(view)) for view in views) >= 3
    assert max(max(outline(view)) for view in views) in range(58, 61)


def test_a_count_starts_at_the_azimuth_and_keeps_the_rest(post):
    rest = ["--views", 4, "--elevation", 50, "--zoom", .7]
    first = cells(frames(post("--azimuth", 10, *rest))[0], 64)
    later = cells(frames(post("--azimuth", 100, *rest))[0], 64)
    assert all(abs(a - b).mean() < .1 for a, b in zip(first[1:] + first[:1], later))
    assert abs(first[0] - later[0]).mean() > 2
    assert min(min(outline(view)) for view in first) > 9


@pytest.mark.parametrize("flags", [[], ["--compression", "small"], ["--background", "123456"],
                                   ["--format", "webp", "--quality", 100]])
def test_an_animation_holds_the_cells_of_the_sheet(post, flags):
    file = post("--views", 6, "--animate", 2, *flags)
    sheet = cells(frames(post("--views", 6, *flags))[0], 64)
    assert np.array_equal([*map(on_white, frames(file))], [*map(on_white, sheet)])
    image = Image.open(io.BytesIO(file))
    assert image.info["loop"] == 0
    assert sum(frame.load() and frame.info["duration"]
               for frame in ImageSequence.Iterator(image)) == pytest.approx(2000)


@pytest.mark.parametrize("name, format", [("a.JPG", "JPEG"), ("a.jpeg", "JPEG"), ("a.webp", "WEBP"),
                                          ("a.apng", "PNG"), ("v1.0/a", "PNG")])
def test_the_extension_picks_the_format(work, post, name, format):
    work.run("render", "post.scn", "--size", 64, "--shadow=false", "-o", name)
    assert Image.open(work / name).format == format
    seen = frames((work / name).read_bytes())[0]
    assert abs(on_white(seen) - on_white(frames(post())[0])).mean() < 1.5
    assert seen[0, 0, 3] == (255 if format == "JPEG" else 0)


@pytest.mark.parametrize("format", ["jpeg", "webp"])
def test_quality_and_background(post, format):
    assert len(post("--format", format, "--quality", 20)) < len(post("--format", format))
    corner = frames(post("--format", format, "--background", "204060"))[0][0, 0]
    assert abs(corner - (0x20, 0x40, 0x60, 255)).max() <= 3


@pytest.mark.parametrize("flags, status, words", [
    (["-o", "a.gif"], 2, ".png, .jpg or .webp"), (["-o", "a.xyz"], 2, ".png, .jpg or .webp"),
    (["-o", "a.png", "--format", "webp"], 2, "another format"),
    (["--views", "front,side"], 2, "front, back"), (["--views", 361], 2, "1 to 360"),
    (["--views", ","], 2, "front, back"), (["--views", "top," * 17], 2, "front, back"),
    (["--animate", 2, "-o", "a.jpg"], 2, "can't be animated"),
    (["--views", 360], 1, "--max-side"), (["--views", 360, "--animate", 9], 1, "360 frames"),
    (["--width", 17000, "--height", 1, "--max-side", 20000, "-o", "a.webp"], 2, "16383")])
def test_refusals(work, post, flags, status, words):
    assert words in work.refusal("post.scn", *flags, status=status)
    assert work.names() == ["post.scn"]


@pytest.mark.parametrize("format, name", [("png", "a.png"), ("jpeg", "a.jpg"), ("webp", "a.webp")])
def test_its_own_pictures_are_replaced_and_are_no_textures(work, format, name):
    work.put({"a.obj": SQUARE})
    for _ in range(2):
        work.run("render", "a.obj", "--format", format, "--size", 16, "--color", "ff0000")
    assert hue(work.see("a.obj")) is None
    with tarfile.open(work / "a.tar", "w") as archive:
        for member in ("a.obj", name):
            archive.add(work / member, member)
    assert hue(work.see("a.tar")) is None

    other = work.aside({**textured("a", "a.tga"), name: (work / name).read_bytes()})
    with tarfile.open(work / "b.tar", "w") as archive:
        archive.add(other.path, ".")
    assert "a.tga" in other.refusal("a.obj", "-o", "-")
    assert "a.tga" in work.refusal("b.tar")

    work.put({"a.scn": BALL, name: picture(RED, format.upper())})
    assert "didn't make" in work.refusal("a.scn", "--format", format)
