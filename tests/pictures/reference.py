"""A slow renderer in double precision, to check the tracer against: classic look, one ray a pixel.

It expects clean input with a camera, libraries named before use, and no comments after a
directive. It covers the literal material rules, without meshes, `norm` or height maps.
"""
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

TAPERS = {"tapered_cylinder": 0.5, "cylinder": 1.0, "cone": 0.0}
SHAPES = {"sphere", "triangle", "plane", "square", "cube", *TAPERS}


def dot(a, b):
    return (a * b).sum(-1)


def unit(a):
    return a / np.linalg.norm(a, axis=-1, keepdims=True)


def material(colour=0.0):
    lit = {key: np.full(3, colour) for key in ("ka", "kd", "ks")}
    return {**lit, "ke": np.zeros(3), "tf": np.zeros(3), "ns": 0.0, "ni": 1.0}


@dataclass
class Shape:
    kind: str
    material: dict
    data: object = None
    placed: np.ndarray = field(default_factory=lambda: np.eye(4))
    moved: np.ndarray = field(default_factory=lambda: np.eye(4))


def translation(offset):
    m = np.eye(4)
    m[:3, 3] = offset
    return m


def scaling(factors):
    return np.diag([*np.broadcast_to(factors, 3), 1.0])


def rotation(degrees, *axis):
    x, y, z = unit(np.array(axis))
    k = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    a = np.radians(degrees)
    m = np.eye(4)
    m[:3, :3] += np.sin(a) * k + (1 - np.cos(a)) * k @ k
    return m


def directives(path):
    for line in path.read_text().splitlines():
        words = line.split()
        if words and not words[0].startswith("#"):
            yield words[0].lower(), words[1:]


def read_library(path, library):
    for key, args in directives(path):
        if key == "newmtl":
            current = material()
            library.setdefault(" ".join(args), current)
        elif key in ("ns", "ni"):
            current[key] = float(args[0])
        elif key in ("ka", "kd", "ks", "ke", "tf"):
            current[key] = np.broadcast_to(np.array(args, float), 3)
        else:
            current[key] = np.asarray(Image.open(path.parent / args[0]).convert("RGB")) / 255.0


class Scene:
    def __init__(self, path, texture_filter="bilinear"):
        self.size, self.depth, self.gamma = (512, 512), 16, 1.0
        self.background, self.ambient, self.ortho = np.zeros(3), None, None
        self.shapes, self.lights, self.filter = [], [], texture_filter
        library, current = {}, material(1.0)
        for key, args in directives(path):
            if key == "mtllib":
                for name in args:
                    read_library(path.parent / name, library)
            elif key == "usemtl":
                current = library[" ".join(args)]
            elif key == "image":
                self.size = int(args[0]), int(args[1])
            elif key in SHAPES:
                self.add_shape(key, np.array(args, float), current)
            else:
                self.apply(key, np.array(args, float))

    def add_shape(self, kind, n, current):
        shape = Shape(kind, current)
        if kind == "sphere" and len(n):
            shape.placed = translation(n[:3]) @ scaling(n[3])
        elif kind == "triangle":
            shape.data = n.reshape(3, 3)
        elif kind in TAPERS:
            shape.kind = "taper"
            shape.data = n[0] if len(n) else TAPERS[kind]
        self.shapes.append(shape)
        if kind == "sphere" and len(n) == 7:
            self.apply("color", n[4:])

    def apply(self, key, n):
        if key == "camera":
            self.camera = n[:3], n[3:6], n[6:9], n[9]
        elif key == "lookat":
            up = n[6:9] if len(n) > 6 else np.array([0, 1.0, 0])
            self.camera = n[:3], n[3:6] - n[:3], up, n[9] if len(n) > 9 else 45
        elif key == "orthographic":
            self.ortho = n[0]
        elif key == "depth":
            self.depth = int(n[0])
        elif key == "gamma":
            self.gamma = n[0]
        elif key == "background":
            self.background = n
        elif key == "ambient":
            self.ambient = n
        elif key in ("light", "sun"):
            colours = n[3:].reshape(3, 3) if len(n) == 12 else (np.zeros(3), n[3:], n[3:])
            self.lights.append((key, n[:3], *colours))
        elif key == "color":
            self.shapes[-1].material = {**material(), "ke": n}
        else:
            steps = {"translate": translation, "scale": scaling, "rotate": lambda v: rotation(*v)}
            self.shapes[-1].moved = self.shapes[-1].moved @ steps[key](n)


def roots(a, half_b, c):
    q = -(half_b + np.copysign(np.sqrt(half_b**2 - a * c), half_b))
    return q / a, c / q


def crossings(shape, o, d):
    """Every crossing of the shape in its own space: (t, valid, outward normal, u, v)."""
    def at(t):
        return (o + t[:, None] * d).T

    if shape.kind == "sphere":
        for t in roots(dot(d, d), dot(o, d), dot(o, o) - 1):
            x, y, z = at(t)
            u, v = 0.5 + np.arctan2(x, z) / (2 * np.pi), 0.5 + np.arcsin(y.clip(-1, 1)) / np.pi
            yield t, True, np.stack([x, y, z], 1), u, v
    elif shape.kind in ("plane", "square"):
        t = -o[:, 2] / d[:, 2]
        x, y, _ = at(t)
        inside = (shape.kind == "plane") | (np.maximum(abs(x), abs(y)) <= 1)
        yield t, inside, [0, 0, 1], (x + 1) / 2, (y + 1) / 2
    elif shape.kind == "cube":
        x, y, z = np.eye(3)
        faces = (z, x, y), (-z, -x, y), (x, -z, y), (-x, z, y), (y, x, -z), (-y, x, z)
        for normal, right, up in faces:
            t = (1 - o @ normal) / (d @ normal)
            a, b = right @ at(t), up @ at(t)
            yield t, np.maximum(abs(a), abs(b)) <= 1, normal, (a + 1) / 2, (b + 1) / 2
    elif shape.kind == "taper":
        k = shape.data - 1
        r, dr = 1 + k * o[:, 2], k * d[:, 2]
        o2, d2 = o[:, :2], d[:, :2]
        for t in roots(dot(d2, d2) - dr * dr, dot(o2, d2) - r * dr, dot(o2, o2) - r * r):
            x, y, z = at(t)
            normal = np.stack([x, y, -k * (1 + k * z)], 1)
            yield t, (z >= 0) & (z <= 1), normal, 0.5 + np.arctan2(y, x) / (2 * np.pi), z
        for height, radius in ((0, 1), (1, shape.data)):
            t = (height - o[:, 2]) / d[:, 2]
            x, y, _ = at(t)
            yield t, x * x + y * y < radius**2, [0, 0, 2 * height - 1], (x + 1) / 2, (y + 1) / 2
    else:
        a, b, c = shape.data
        p, q = np.cross(d, c - a), np.cross(o - a, b - a)
        det = p @ (b - a)
        u, v = dot(o - a, p) / det, dot(d, q) / det
        yield q @ (c - a) / det, (u >= 0) & (v >= 0) & (u + v <= 1), np.cross(b - a, c - a), u, v


def hits(shape, o, d):
    inverse = np.linalg.inv(shape.moved @ shape.placed)
    linear = inverse[:3, :3]
    for t, valid, normal, u, v in crossings(shape, o @ linear.T + inverse[:3, 3], d @ linear.T):
        ahead = (t > 1e-8 * abs(o).max(1)) & np.isfinite(t)
        yield t, valid & ahead, unit(np.broadcast_to(normal, o.shape) @ linear), u, v


def sample(image, u, v, shape, texture_filter):
    height, width, _ = image.shape
    repeat_u = shape.kind in ("sphere", "taper", "plane")

    def taps(x, count, repeat):
        base = np.floor(x - 0.5)
        f = x - 0.5 - base
        weights = {0: 1 - f, 1: f}
        if texture_filter == "bicubic":
            weights = {-1: ((2 - f) * f - 1) * f / 2, 0: ((3 * f - 5) * f * f + 2) / 2,
                       1: ((4 - 3 * f) * f + 1) * f / 2, 2: (f - 1) * f * f / 2}
        for step, weight in weights.items():
            index = base.astype(int) + step
            yield (index % count if repeat else index.clip(0, count - 1)), weight

    return sum(image[row, col] * (wy * wx)[:, None]
               for row, wy in taps((1 - v) * height, height, shape.kind == "plane")
               for col, wx in taps(u * width, width, repeat_u)).clip(0, 1)


def light_reaching(scene, p, towards, distance):
    passed = np.ones_like(p)
    for shape in scene.shapes:
        tf = shape.material["tf"]
        for t, valid, normal, _, _ in hits(shape, p, towards):
            crossed = valid & (t < distance)
            passed[crossed & (dot(normal, towards) < 0) if tf.any() else crossed] *= tf
    return passed


def shade(scene, shape, p, d, outward, u, v, depth):
    m = shape.material

    def mapped(name):
        return sample(m[name], u, v, shape, scene.filter) if name in m else np.ones_like(p)

    ka, kd, ks = (m[key] * mapped("map_" + key) ** scene.gamma for key in ("ka", "kd", "ks"))
    if not scene.lights and scene.ambient is None:
        return m["ke"] + ka
    ns = m["ns"] * (1000 * mapped("map_ns")[:, 0] if "map_ns" in m else 1)
    entering = dot(d, outward) < 0
    n = outward
    if "bump" in m:
        inverse = np.linalg.inv(shape.moved @ shape.placed)[:3, :3]
        n = unit((mapped("bump") * 255 - 127.5) @ inverse)
    n = np.where(entering[:, None], n, -n)

    colour = m["ke"] + ka * (0 if scene.ambient is None else scene.ambient)
    for kind, where, ia, diffuse, specular in scene.lights:
        offset = where - p if kind == "light" else np.broadcast_to(where, p.shape)
        distance = np.linalg.norm(offset, axis=1) if kind == "light" else np.inf
        towards = unit(offset)
        facing = dot(n, towards)
        highlight = dot(n, unit(towards - d)).clip(0, 1) ** ns
        direct = kd * facing[:, None] * diffuse + ks * highlight[:, None] * specular
        in_front = (facing > 0) & ((dot(outward, towards) > 0) == entering)
        reaching = in_front[:, None] * light_reaching(scene, p, towards, distance)
        colour = colour + ka * ia + direct * reaching

    cos = -dot(d, n)
    fresnel = ks + (1 - ks) * ((1 - cos.clip(0, 1)) ** 5)[:, None]
    mirrored = ks * fresnel
    if m["tf"].any():
        eta = (m["ni"] if m["ni"] > 0 else 1) ** np.where(entering, -1.0, 1.0)
        k = 1 - eta**2 * (1 - cos**2)
        mirrored[k < 0] = 1
        go = k >= 0
        refracted = eta[:, None] * d + (eta * cos - np.sqrt(k))[:, None] * n
        weight = (1 - ks) * (1 - fresnel) * np.where(entering[:, None], m["tf"], 1)
        colour[go] += weight[go] * trace(scene, p[go], unit(refracted[go]), depth - 1)
    go = mirrored.any(1)
    colour[go] += mirrored[go] * trace(scene, p[go], (d + 2 * cos[:, None] * n)[go], depth - 1)
    return colour


def trace(scene, o, d, depth):
    colour = np.tile(scene.background, (len(o), 1))
    if depth == 0 or not len(o):
        return colour
    best, owner = np.full(len(o), np.inf), np.full(len(o), -1)
    normals, us, vs = np.zeros_like(o), np.zeros(len(o)), np.zeros(len(o))
    for index, shape in enumerate(scene.shapes):
        for t, valid, normal, u, v in hits(shape, o, d):
            w = valid & (t < best)
            best[w], owner[w], normals[w], us[w], vs[w] = t[w], index, normal[w], u[w], v[w]
    for index in np.unique(owner[owner >= 0]):
        w = owner == index
        p = o[w] + best[w, None] * d[w]
        colour[w] = shade(scene, scene.shapes[index], p, d[w], normals[w], us[w], vs[w], depth)
    return colour


def render(path, texture_filter="bilinear"):
    scene = Scene(Path(path), texture_filter)
    (width, height), (eye, gaze, up, angle) = scene.size, scene.camera
    forward = unit(gaze)
    right = unit(np.cross(forward, up))
    x, y = np.meshgrid((np.arange(width) + 0.5 - width / 2) / height,
                       (height / 2 - np.arange(height) - 0.5) / height)
    film = x.reshape(-1, 1) * right + y.reshape(-1, 1) * np.cross(right, forward)
    if scene.ortho:
        o, d = eye + film * scene.ortho, np.broadcast_to(forward, film.shape)
    else:
        o = np.broadcast_to(eye, film.shape)
        d = unit(forward + film * 2 * np.tan(np.radians(angle) / 2))
    with np.errstate(all="ignore"):
        colour = trace(scene, o, d, scene.depth)
    levels = np.floor(colour.clip(0, 1) ** (1 / scene.gamma) * 255 + 0.5)
    return levels.astype(np.uint8).reshape(height, width, 3)
