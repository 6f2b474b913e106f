"""The photo look against Cycles, at equal noise and with no denoiser."""
import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from bench import meshes, samples
from bench.measure import BINARY, run_once
from bench.report import contact_sheet, summary, table, times
from support.gltf import Gltf

SAMPLES, DEPTH = 64, 12
CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)])
SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


class Case(NamedTuple):
    model: bytes
    environment: bytes
    eye: tuple = (2.4, 1.7, 3.1)
    target: tuple = (0, 0, 0)
    fov: float = 30


def panorama(sky, ground, discs):
    """A Radiance file. A disc is its direction, its radius in degrees and its radiance."""
    down, around = np.meshgrid((np.arange(256) + .5) / 256 * np.pi,
                               (np.arange(512) - 255.5) / 256 * np.pi, indexing="ij")
    ways = np.dstack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    light = np.where(ways[..., 1:2] > 0, np.multiply(sky, 1.3 - .6 * ways[..., 1:2]), ground)
    for way, radius, radiance in discs:
        light[ways @ meshes.unit(np.array(way)) > np.cos(np.radians(radius))] = radiance
    exponent = np.frexp(light.max(2, keepdims=True))[1]
    texels = np.dstack([light * 2.0 ** (8 - exponent), exponent + 128]).astype(np.uint8)
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + texels.tobytes()


def daylight(gain=1):
    return panorama(np.multiply([.35, .45, .65], gain), np.multiply([.15, .14, .1], gain),
                    [((-1, .7, .3), 1, np.multiply([3000, 2700, 2200], gain))])


def soft_boxes():
    return panorama([.25] * 3, [.15] * 3, [((-1, 1, 1), 18, [9] * 3), ((1, .5, -.6), 10, [8] * 3)])


def add_box(model, low, high, material):
    points = (low + CORNERS * np.subtract(high, low))[np.ravel(SIDES)]
    triangles = np.arange(0, 24, 4)[:, None] + [0, 1, 2, 0, 2, 3]
    model.node(mesh=model.mesh(model.primitive(points, triangles, material=material)))


def add_mesh(model, mesh, place, size, material):
    primitive = model.primitive(mesh.points * size + place, mesh.triangles,
                                {"NORMAL": mesh.point_normals()}, material=material)
    model.node(mesh=model.mesh(primitive))


def paint(model, color, roughness=.8, metallic=0, **more):
    return model.material({"baseColorFactor": [*color, 1], "roughnessFactor": roughness,
                           "metallicFactor": metallic}, doubleSided=True, **more)


def room():
    model = Gltf()
    wall, wood = paint(model, [.75, .73, .7]), paint(model, [.4, .24, .12], .4)
    for low, high in [((-2, 2.6, -2), (2, 2.7, 3)), ((-2, 0, -2.1), (2, 2.6, -2)),
                      ((-2, 0, 3), (2, 2.6, 3.1)), ((2, 0, -2), (2.1, 2.6, 3)),
                      ((-2.1, 0, -2), (-2, .8, 3)), ((-2.1, 2.2, -2), (-2, 2.6, 3)),
                      ((-2.1, .8, -2), (-2, 2.2, -1)), ((-2.1, .8, .8), (-2, 2.2, 3))]:
        add_box(model, low, high, wall)
    add_box(model, (-2, -.1, -2), (2, 0, 3), wood)
    add_box(model, (.2, .001, -1.6), (1.4, .6, -.8), wall)
    add_mesh(model, meshes.knot(20_000), (.8, 1.05, -1.2), .5, paint(model, [.9, .6, .3], .3, 1))
    add_mesh(model, meshes.blob(20_000), (-.9, .45, -1), .5, paint(model, [.1, .25, .5], .5))
    return Case(model.glb(), daylight(3), (1.2, 1.4, 2.8), (-.3, 1, -1), 55)


def still_life():
    model = Gltf()
    add_box(model, (-3, -.1, -3), (3, 0, 3), paint(model, [.6, .55, .5]))
    for mesh, place, color in [(meshes.knot(20_000), (-.5, .55, -.2), [1, 1, 1]),
                               (meshes.blob(10_000), (.55, .5, -.3), [.8, .95, .85]),
                               (meshes.sheet(meshes.globe, 5000, 2), (.3, .5, .8), [1, .8, .5])]:
        add_mesh(model, mesh, place, .5,
                 paint(model, color, 0, KHR_materials_transmission={"transmissionFactor": 1},
                       KHR_materials_ior={"ior": 1.5}, KHR_materials_volume={"thicknessFactor": 1}))
    return Case(model.glb(), soft_boxes(), (1, 2.2, 4.2), (0, .4, 0))


CASES = {
    "blob 20k with five maps": lambda: Case(
        samples.gltf_model(meshes.blob, 20_000, 1024).files["model.glb"], daylight()),
    "knot 100k": lambda: Case(
        samples.gltf_model(meshes.knot, 100_000).files["model.glb"], soft_boxes()),
    "room lit through a window": room,
    "glass still life": still_life,
}


def framed(path):
    report = json.loads(run_once([BINARY, "inspect", path])[1])
    low, high = np.array(report["bounds"]["min"]), np.array(report["bounds"]["max"])
    target = (low + high) / 2
    eye = target + np.multiply((.85, .7, 1.2), np.linalg.norm(high - low))
    return Case(path.read_bytes(), daylight(), tuple(eye), tuple(target))


def noise(first, second):
    """The standard deviation of one picture, in levels of 255, where either covers something."""
    a, b = (np.asarray(image.convert("RGBA"), float) for image in (first, second))
    difference = (a[..., :3] * a[..., 3:] - b[..., :3] * b[..., 3:]) / 255
    return np.sqrt(np.mean(difference[a[..., 3] + b[..., 3] > 0] ** 2) / 2)


def time_cycles(case, folder, side):
    pictures = [str(folder / f"cycles-{seed}.png") for seed in (0, 1)]
    settings = {**case._asdict(), "model": str(folder / "model.glb"), "pictures": pictures,
                "environment": str(folder / "sky.hdr"), "side": side, "samples": SAMPLES,
                "depth": DEPTH}
    command = ["blender", "-b", "--factory-startup", "--python-exit-code", 1, "-P",
               Path(__file__).with_name("cycles.py"), "--", json.dumps(settings)]
    output = run_once(command, env={"PATH": "/usr/bin:/bin"})[1].decode()
    seconds = min(map(float, re.findall(r"rendered in (\S+) CPU", output)))
    return seconds, noise(*map(Image.open, pictures))


def time_raypost(case, folder, side, count):
    """There is no seed, but a picture that is taken upside down has noise of its own."""
    seconds, pictures = [], [folder / "raypost.png", folder / "upside-down.png"]
    for up, picture in zip((1, -1), pictures):
        lookat = " ".join(map(str, [*case.eye, *case.target, 0, up, 0, case.fov]))
        (folder / "a.scn").write_text(f"photo\nimage {side} {side}\nlookat {lookat}\n"
                                      f"depth {DEPTH + 1}\nenvironment sky.hdr\nmodel model.glb\n")
        command = [BINARY, "render", folder / "a.scn", "-o", picture, f"--samples={count}",
                   "--denoise=false", "--tonemap=none", "--shadow=false"]
        seconds.append(run_once(command)[0].cpu_seconds)
    return min(seconds), noise(Image.open(pictures[0]), Image.open(pictures[1]).rotate(180))


def match_noise(case, folder, side, wanted):
    """The time and samples with which raypost is no noisier, and its noise then."""
    found = time_raypost(case, folder, side, 16)[1]
    count = min(int(16 * (found / wanted) ** 1.7) + 1, 4096)
    while True:
        seconds, found = time_raypost(case, folder, side, count)
        if found <= wanted or count == 4096:
            return seconds, count, found
        count = min(int(count * (found / wanted) ** 2) + 1, 4096)


def run(bench):
    side, rows, leads, pictures = 192 if bench.quick else 384, [], {}, {}
    paths = sorted(bench.models.rglob("*.glb")) if bench.models else []
    more = {path.name: lambda path=path: framed(path) for path in paths}
    for name, make in bench.chosen({**CASES, **more}):
        case, folder = make(), bench.folder("photo", name)
        (folder / "model.glb").write_bytes(case.model)
        (folder / "sky.hdr").write_bytes(case.environment)
        theirs, wanted = time_cycles(case, folder, side)
        ours, count, found = match_noise(case, folder, side, wanted)
        leads[name] = theirs / ours
        rows.append([name, f"{theirs:.1f}", f"{wanted:.2f}", count, f"{ours:.2f}", f"{found:.2f}",
                     times(leads[name])])
        pictures |= {name: folder / "raypost.png", f"Cycles: {name}": folder / "cycles-0.png"}
    contact_sheet(pictures, bench.folder("photo"), columns=4, side=side)
    yield table(["Scene:", "Cycles s", "Noise", "raypost's samples", "raypost s", "Noise", "Lead"],
                rows)
    if leads:
        yield f"At equal noise: {summary(leads)}."
