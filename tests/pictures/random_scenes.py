"""Seeded random scenes that reference.py can draw."""
import numpy as np

import reference

THEMES = ("flat", "primitives", "phong", "mirrors", "glass", "maps", "bump", "everything")


def numbers(*values):
    return " ".join(f"{x:.6g}" for x in np.concatenate([np.ravel(v) for v in values]))


def write_ppm(path, image, plain):
    height, width, _ = image.shape
    header = f"P{3 if plain else 6}\n# test map\n{width} {height}\n255\n".encode()
    text = " ".join(map(str, image.ravel())).encode() + b"\n"
    path.write_bytes(header + (text if plain else image.astype(np.uint8).tobytes()))


def material_text(rng, folder, name, theme):
    def uses(feature):
        return theme == feature or (theme == "everything" and rng.random() < 0.4)

    def add_map(keyword, image):
        file = f"m{len(list(folder.glob('*.ppm')))}.ppm"
        write_ppm(folder / file, image, rng.random() < 0.5)
        lines.append(f"{keyword} {file}")

    glass = uses("glass") and rng.random() < 0.7
    bump = not glass and uses("bump")
    dim = 0.15 if glass else 1
    shine = 0 if bump else 0.9 if uses("mirrors") else 0.3
    exponent = f"Ns {rng.integers(2, 200)}"
    lines = [f"Ka {numbers(rng.uniform(0.1, 0.9, 3) * dim)}",
             f"Kd {numbers(rng.uniform(0.1, 0.8, 3) * dim)}"]
    if shine:
        lines.append(f"Ks {numbers(rng.uniform(0.2, 1, 3) * shine)}")
    if glass:
        lines += [f"Tf {numbers(rng.uniform(0.5, 1, 3))}", f"Ni {rng.uniform(1, 1.7):.3f}"]
    if uses("maps"):
        for keyword in rng.choice(["map_Ka", "map_Kd", "map_Ks", "map_Ns"], 3, replace=False):
            add_map(keyword, rng.integers(8, 256, (*rng.integers(2, 9, 2), 3)))
            exponent = "Ns 1" if keyword == "map_Ns" else exponent
    if bump:
        normals = reference.unit(rng.normal(0, 0.35, (5, 6, 3)) + [0, 0, 1])
        add_map("bump", np.rint(normals * 127.5 + 127.5).astype(int))
    lines.append(exponent)
    return "\n".join([f"newmtl {name}", *rng.permutation(lines), ""])


def shape_text(rng, centre, scale, theme):
    kind = "sphere x" if theme == "flat" else rng.choice(
        ["sphere x", "sphere", "cube", "square", "tapered_cylinder", "cone", "cylinder",
         "triangle"])
    if kind == "sphere x":
        return [f"sphere {numbers(centre, rng.uniform(0.5, 1) * scale)}",
                f"rotate {rng.uniform(-15, 15):.1f} 0 0 1"]
    if kind == "triangle":
        return [f"triangle {numbers(centre + rng.uniform(-1.3, 1.3, (3, 3)) * scale)}"]
    steps = [f"scale {numbers(rng.uniform(0.5, 1, 3) * scale)}",
             f"rotate {numbers(rng.uniform(-180, 180), rng.normal(size=3))}"]
    return [f"{kind} {rng.uniform(0.2, 1.3):.2f}" if kind == "tapered_cylinder" else kind,
            *([f"color {numbers(rng.random(3))}"] if theme == "primitives" else []),
            f"translate {numbers(centre)}", *rng.permutation(steps), "#"]


def lighting_text(rng, scale):
    place = np.array([rng.uniform(-6, 6), 7, 6]) * scale
    return [f"light {numbers(place, rng.uniform(0, 0.2, 3), rng.uniform(0.4, 0.8, 6))}",
            rng.choice([f"light {numbers(np.array([-5, 3, 9]) * scale, 0.3, 0.3, 0.4)}",
                        "sun 1 2 2 .4 .3 .3"]),
            "ambient .1 .1 .1", f"depth {rng.integers(1, 7)}", f"gamma {rng.choice([1, 1, 2.2])}"]


def write_scene(folder, seed):
    """Writes scene.scn and its files, and returns the filter to draw it with."""
    rng, theme = np.random.default_rng(seed), THEMES[seed % len(THEMES)]
    scale = rng.choice([1, 1, 0.001, 1000])
    names = ["a", "A", "red#2", "x/y.z", "e"]
    materials = [material_text(rng, folder, name, theme) for name in names[:3] + names[2:]]
    floor = "newmtl floor\nKa .4 .4 .4\nKd .6 .6 .5\n"
    (folder / "one.mtl").write_text("".join(materials[:3]))
    (folder / "two.mtl").write_text("".join(materials[3:]) + floor)
    eye = np.array([rng.uniform(-3, 3), rng.uniform(1, 3), 8]) * scale
    lines = [f"image {rng.integers(150, 200)} {rng.integers(110, 150)}",
             f"background {numbers(rng.random(3) / 2)}",
             f"camera {numbers(eye, -eye, 0, 1, 0, 42)}" if rng.random() < 0.5
             else f"lookat {numbers(eye, 0, 0, 0)}",
             "mtllib one.mtl two.mtl", f"sphere {numbers(np.array([0, 2.6, -2, 0.4]) * scale)}"]
    if theme == "primitives" and rng.random() < 0.5:
        lines.append(f"orthographic {7 * scale:g}")
    if theme not in ("flat", "primitives"):
        lines += lighting_text(rng, scale)
    lines += ["usemtl floor", "plane", f"translate 0 {-2.9 * scale:g} 0", "rotate -90 1 0 0", "#"]
    for index in range(8):
        cell = np.array([index % 4 * 1.8 - 2.7, index // 4 * 2 - 1, 0])
        centre = (cell + rng.uniform(-0.4, 0.4, 3)) * scale
        lines += [f"usemtl {rng.choice(names)}", *shape_text(rng, centre, scale, theme)]
    (folder / "scene.scn").write_text("\n".join(lines) + "\n")
    return "bicubic" if seed // len(THEMES) % 2 else "bilinear"
