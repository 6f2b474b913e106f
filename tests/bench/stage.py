"""A scene that all the racers can draw, and reading one from Eric Haines' Neutral File Format."""
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


class Surface(NamedTuple):
    color: tuple
    specular: float = 0
    exponent: float = 50
    transmission: float = 0
    refraction: float = 1


@dataclass
class Stage:
    """Each shape is a tuple that starts with its index in `surfaces`."""
    eye: tuple = (0, 0, 1)
    target: tuple = (0, 0, 0)
    up: tuple = (0, 1, 0)
    angle: float = 45
    background: tuple = (0, 0, 0)
    lights: list = field(default_factory=list)
    surfaces: list = field(default_factory=list)
    spheres: list = field(default_factory=list)  # centre, radius
    cones: list = field(default_factory=list)  # base, its radius, apex, its smaller radius
    polygons: list = field(default_factory=list)  # rows of a corner, or of a corner and a normal
    meshes: list = field(default_factory=list)  # a Mesh, drawn smooth

    def surface(self, *arguments):
        self.surfaces.append(Surface(*arguments))
        return len(self.surfaces) - 1

    def light_power(self):
        return 0.9 / len(self.lights) ** 0.5

    def triangles(self):
        return [(surface, corners[list(ear)])
                for surface, corners in self.polygons for ear in ears(corners[:, :3])]


def ears(p):
    """Index triples that tile a simple polygon. Those of up to four corners must be convex."""
    left, found, i, misses = list(range(len(p))), [], 0, 0
    if len(left) <= 4:
        return [(0, i, i + 1) for i in left[1:-1]]
    normal = np.cross(p, np.roll(p, -1, 0)).sum(0)
    while len(left) > 3:
        ear = [left[(i + k) % len(left)] for k in range(3)]
        corners, others = p[ear], p[[j for j in left if j not in ear]]
        inward = np.cross(normal, corners[[1, 2, 0]] - corners)
        inside = (others @ inward.T >= (corners * inward).sum(1)).all(1)
        misses += 1
        if misses > len(left) or (inward[0] @ (corners[2] - corners[1]) > 0 and not inside.any()):
            found.append(ear)
            left.remove(ear[1])
            misses = 0
        i = (i + 1) % len(left)
    return [*found, left]


def read_nff(text):
    stage = Stage()
    vectors = {"from": "eye", "at": "target", "up": "up", "b": "background"}
    lines = filter(None, (line.split("#")[0].split() for line in text.splitlines()))
    for key, *rest in lines:
        while key == "c" and len(rest) < 8:
            rest += next(lines)
        n, surface = np.array(rest, float), len(stage.surfaces) - 1
        if key in vectors:
            setattr(stage, vectors[key], n)
        elif key == "angle":
            stage.angle = n[0]
        elif key == "l":
            stage.lights.append(n[:3])
        elif key == "f":
            stage.surface(n[:3] * n[3], n[4], np.clip(n[5], 1, 1000), n[6], n[7] or 1)
        elif key == "s":
            stage.spheres.append((surface, n[:3], abs(n[3])))
        elif key == "c":
            base, apex = sorted([n[:4], n[4:]], key=lambda end: -abs(end[3]))
            stage.cones.append((surface, base[:3], abs(base[3]), apex[:3], abs(apex[3])))
        elif key in ("p", "pp"):
            corners = [next(lines) for _ in range(int(n[0]))]
            stage.polygons.append((surface, np.array(corners, float)))
    return stage
