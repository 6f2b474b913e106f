"""Writes the page's glTF example to the file that it is given: a flacon and a lipstick on a tray.

Every part is turned on a lathe. Outlines are in centimetres, and run from the bottom outwards and
up, so that the faces point out."""
import sys
from pathlib import Path

import numpy as np

from support.gltf import Gltf


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def filleted(outline):
    """Points and tangents along an outline of (radius, height, size of the corner's fillet)."""
    corners = np.array(outline, float)[:, :2]
    ways = unit(np.diff(corners, axis=0))
    points, tangents = [corners[:1]], [ways[:1]]
    for corner, (*_, size), before, after in zip(corners[1:], outline[1:], ways, ways[1:]):
        t = np.linspace(0, 1, 4 + int(5 * size))[:, None]
        points.append(corner + size * (t**2 * after - (1 - t)**2 * before))
        tangents.append((1 - t) * before + t * after)
    return np.vstack([*points, corners[-1]]), np.vstack([*tangents, ways[-1]])


def circle(angle):
    return np.ones_like(angle)


def cushion(angle):
    """A rounded rectangle."""
    return (abs(np.cos(angle))**5 + abs(np.sin(angle) / 0.56)**5) ** -0.2


def fluted(angle):
    return 1 + 0.035 * np.cos(16 * angle)


def turned(outline, section=circle, sides=40, slant=0):
    """Points, normals and triangles. `slant` tilts the upper half, as a lipstick's tip is cut."""
    def ring(angle):
        return section(angle)[:, None] * np.stack([np.cos(angle), 0 * angle, -np.sin(angle)], 1)

    def sweep(pairs):
        return pairs[:, :1, None] * ring(angles) + pairs[:, 1:, None] * [0, 1, 0]

    angles = np.arange(sides) * 2 * np.pi / sides
    points, tangents = map(sweep, filleted(outline))
    normals = np.cross(ring(angles + 1e-4) - ring(angles - 1e-4), tangents)
    upper = points[..., 1] > np.mean([outline[0][1], outline[-1][1]])
    points[..., 1] += slant * upper * points[..., 0]
    normals[..., 0] -= slant * upper * normals[..., 1]

    here = np.arange(points.size // 3).reshape(-1, sides)
    beside = np.roll(here, -1, 1)
    cells = np.stack([here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]], -1)
    return points.reshape(-1, 3), unit(normals).reshape(-1, 3), cells


def rod(radius, bottom, top, fillet):
    return [(0, bottom, 0), (radius, bottom, fillet), (radius, top, fillet), (0, top, 0)]


model = Gltf()


def material(name, color, metallic, roughness, **extensions):
    return model.material({"baseColorFactor": [*color, 1], "metallicFactor": metallic,
                           "roughnessFactor": roughness}, name=name, **extensions)


def glass(name, ior, tint, distance):
    return material(name, (1, 1, 1), 0, 0, KHR_materials_transmission={"transmissionFactor": 1},
                    KHR_materials_ior={"ior": ior},
                    KHR_materials_volume={"thicknessFactor": 3, "attenuationColor": tint,
                                          "attenuationDistance": distance})


def thing(name, place, turn, *parts):
    primitives = [model.primitive(points, triangles, {"NORMAL": normals}, material=made_of)
                  for made_of, (points, normals, triangles) in parts]
    half = np.radians(turn) / 2
    return model.node(name=name, mesh=model.mesh(*primitives), translation=place,
                      rotation=[0, round(np.sin(half), 6), 0, round(np.cos(half), 6)])


GOLD = material("gold", (1, 0.72, 0.3), 1, 0.16)
LACQUER = material("lacquer", (0.004, 0.05, 0.055), 0, 0.35,
                   KHR_materials_clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.02})
ROUGE = material("rouge", (0.5, 0.008, 0.025), 0, 0.28)
AMBER = glass("amber glass", 1.5, [0.96, 0.52, 0.2], 0.04)
CRYSTAL = glass("crystal", 1.55, [0.97, 0.99, 1], 0.04)

things = [
    thing("tray", [0, 0, 0], 0,
          (LACQUER, turned(rod(6.3, -0.7, -0.005, 0.1), sides=96)),
          (GOLD, turned([(6.2, -0.72, 0), (6.5, -0.72, 0.08), (6.5, 0.2, 0.13), (6.2, 0.2, 0.13),
                         (6.2, -0.1, 0)], sides=96))),
    thing("flacon", [-1.5, 0, -0.7], 12,
          (AMBER, turned([(0, 0, 0), (3.3, 0, 0.5), (3.7, 7.4, 1.3), (0, 7.6, 0)], cushion, 96)),
          (GOLD, turned(rod(1.2, 7.5, 7.85, 0.1))),
          (GOLD, turned(rod(0.9, 7.8, 8.8, 0.1), fluted, 96)),
          (CRYSTAL, turned([(0, 8.81, 0), (1.5, 8.81, 0.3), (2.2, 10.9, 0.5), (0, 11, 0)], cushion,
                           64))),
    thing("lipstick", [3.9, 0, 0.6], 115,
          (GOLD, turned(rod(1, 0, 2.5, 0.12), fluted, 96)),
          (GOLD, turned(rod(0.78, 2.4, 4, 0.06))),
          (ROUGE, turned(rod(0.64, 3.5, 5.8, 0.2), slant=0.9))),
    thing("cap", [1.5, 0, 3.6], 0,
          (GOLD, turned(rod(1.03, 0, 0.35, 0.06))),
          (LACQUER, turned(rod(1, 0.3, 2.6, 0.3))))]
model.node(name="perfume", children=things, scale=[0.01] * 3)
Path(sys.argv[1]).write_bytes(model.glb())
