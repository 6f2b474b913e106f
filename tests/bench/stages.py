"""The generated scenes of the race."""
import numpy as np

from bench import meshes
from bench.stage import Stage

COLORS = [(0.8, 0.2, 0.15), (0.9, 0.7, 0.2), (0.2, 0.6, 0.3), (0.2, 0.4, 0.8), (0.7, 0.7, 0.7)]


def room(lights, floor_specular=0):
    """A view of the unit ball, over a floor."""
    stage = Stage(eye=(0.8, 1.1, 3), angle=40, background=(0.3, 0.45, 0.7),
                  lights=[(-3, 5, 4), (4, 3, 2), (0, 6, -2)][:lights])
    corners = np.array([[-4, -1, 4], [4, -1, 4], [4, -1, -4], [-4, -1, -4]], float)
    stage.polygons.append((stage.surface((0.7, 0.65, 0.55), floor_specular), corners))
    return stage


def spheres():
    stage = room(2, floor_specular=0.4)
    stage.target = (0, -0.55, 0)
    for i, color in enumerate(COLORS):
        center = (0.75 * np.sin(i * 0.4 * np.pi), -0.6, 0.75 * np.cos(i * 0.4 * np.pi))
        stage.spheres.append((stage.surface(color, 0.6), center, 0.4))
    return stage


def glass():
    stage = spheres()
    clear = stage.surface((0, 0, 0), 0.04, 200, 0.9, 1.5)
    stage.spheres[::2] = [(clear, *sphere) for _, *sphere in stage.spheres[::2]]
    return stage


def molecule():
    """A chain of 5000 balls and sticks."""
    stage, random = room(2), np.random.default_rng(2)
    paints = [stage.surface(color) for color in COLORS]
    atom = np.zeros(3)
    for step in meshes.unit(random.normal(size=(5000, 3))):
        after = atom + 0.08 * (step if np.linalg.norm(atom + 0.08 * step) < 0.95 else -step)
        stage.spheres.append((random.choice(paints[:-1]), after, 0.022))
        stage.cones.append((paints[-1], atom, 0.008, after, 0.008))
        atom = after
    return stage


def statue(kind, triangles, lights, specular):
    stage = room(lights)
    stage.meshes.append((stage.surface((0.75, 0.5, 0.25), specular), kind(triangles)))
    return stage


SMALL = {
    "five spheres": spheres,
    "glass spheres": glass,
    "matte blob 5k": lambda: statue(meshes.blob, 5000, 1, 0),
}
LARGE = {
    "molecule 10k": molecule,
    "matte heap 100k": lambda: statue(meshes.heap, 100_000, 3, 0),
    "mirror knot 20k": lambda: statue(meshes.knot, 20_000, 2, 0.7),
    "mirror knot 500k": lambda: statue(meshes.knot, 500_000, 2, 0.7),
}
