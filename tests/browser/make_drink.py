"""Writes the model of the page's drink: a tumbler, whisky and ice. Run by `make previews`."""
import sys
from pathlib import Path

import numpy as np

from support.gltf import Gltf

SECTORS = 64


def arc(x, y, radius, start, end, steps=5):
    """Rows of a profile's point and its normal, between two angles in degrees."""
    angles = np.radians(np.linspace(start, end, steps))
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.hstack([[x, y] + radius * normals, normals * np.sign(end - start)])


def grid(rows, columns):
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return (corners + [0, 1, columns + 1, 0, columns + 1, columns]).reshape(-1, 3)


def lathe(*parts):
    """Turns a profile that runs from the bottom up about the y axis."""
    profile = np.vstack(parts)[:, None]
    turn = np.arange(SECTORS + 1) % SECTORS * 2 * np.pi / SECTORS

    def turned(radius, y):
        rings = np.dstack([radius * np.sin(turn), y + 0 * turn, radius * np.cos(turn)])
        return rings.reshape(-1, 3)
    return (turned(profile[..., 0], profile[..., 1]), turned(profile[..., 2], profile[..., 3]),
            grid(len(profile), SECTORS + 1))


def tumbler():
    return lathe([0, .004, 0, -1], arc(.80, .084, .08, -90, -4), arc(.965, 2, .035, -4, 176, 8),
                 arc(.68, .52, .14, -4, -90), [0, .38, 0, 1])


def whisky():
    """It reaches a little into the glass, so that no air lies between, and climbs its wall."""
    return lathe([0, .37, 0, -1], arc(.68, .52, .15, -90, -4), [.885, 1.25, 1, -.07],
                 arc(.79, 1.29, .09, -30, -90, 4), [0, 1.2, 0, 1])


def ice(seed, place, axis, degrees, side=13):
    """A cube with round edges and faces that have begun to melt."""
    def surface(points):
        core = points.clip(-.72, .72)
        points = core + .28 * (points - core) / np.linalg.norm(points - core, axis=1)[:, None]
        return points * (1 + .014 * np.sin(points @ waves + waves[0]).sum(1, keepdims=True))

    waves = np.random.default_rng(seed).normal(0, 2.2, (3, 6))
    steps = np.sin(np.linspace(-1, 1, side) * 1.2) / np.sin(1.2)
    face = np.stack([*np.meshgrid(steps, steps), np.ones((side, side))], -1).reshape(-1, 3)
    faces = [np.roll(face * [sign, 1, sign], turn, 1) for turn in range(3) for sign in (1, -1)]
    corners, numbers = np.unique(np.vstack(faces).round(6), axis=0, return_inverse=True)
    triangles = numbers.ravel()[np.vstack([grid(side, side) + i * side**2 for i in range(6)])]
    axis, angle = np.divide(axis, np.linalg.norm(axis)), np.radians(degrees)
    points = surface(corners) * .34
    points = (points * np.cos(angle) + np.cross(axis, points) * np.sin(angle)
              + np.outer(points @ axis, axis) * (1 - np.cos(angle)) + place)
    a, b, c = points[triangles.T]
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    return points, normals, triangles


def clear(model, name, ior, **volume):
    return model.material({"metallicFactor": 0, "roughnessFactor": 0}, name=name,
                          KHR_materials_transmission={"transmissionFactor": 1},
                          KHR_materials_ior={"ior": ior},
                          KHR_materials_volume={"thicknessFactor": 1, **volume})


def main(path):
    model = Gltf()
    glass = clear(model, "glass", 1.5, attenuationColor=[.93, .98, .96], attenuationDistance=2)
    amber = clear(model, "whisky", 1.36, attenuationColor=[.93, .56, .12], attenuationDistance=1)
    frozen = clear(model, "ice", 1.31)
    for (points, normals, triangles), material in [
            (tumbler(), glass), (whisky(), amber),
            (ice(1, (-.3, .86, .2), (.2, 1, .3), 40), frozen),
            (ice(2, (.36, 1.12, -.16), (.6, 1, .2), -35), frozen),
            (ice(3, (-.25, 1.6, -.05), (1, .5, .8), 38), frozen),
            (ice(4, (1.65, .345, .75), (0, 1, 0), 25), frozen)]:
        normals = normals / np.linalg.norm(normals, axis=1)[:, None]
        model.node(mesh=model.mesh(model.primitive(points, triangles, {"NORMAL": normals},
                                                   material=material)))
    Path(path).write_bytes(model.glb())


main(sys.argv[1])
