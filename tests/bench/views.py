"""Many views of one large mesh, and its differences from revisions."""
from dataclasses import replace

import numpy as np

from bench import meshes
from bench.measure import time_command, time_render
from bench.report import count, mb, ms, table, times
from support import BINARY

TRIANGLES, VIEWS, SIZE = 1_000_000, 24, 256


def dented(mesh):
    near = np.linalg.norm(mesh.points - mesh.points[len(mesh.points) // 2], axis=1) < .3
    return replace(mesh, points=mesh.points * np.where(near, .9, 1)[:, None])


REVISIONS = {
    "the same": lambda mesh: mesh,
    "a dent": dented,
    "scaled by 2": lambda mesh: replace(mesh, points=mesh.points * 2),
    "scaled by 1.002": lambda mesh: replace(mesh, points=mesh.points * 1.002),
}


def run(bench):
    triangles, folder = TRIANGLES // (20 if bench.quick else 1), bench.folder("views")
    mesh, model, runs = meshes.blob(triangles), folder / "model.stl", bench.runs(3)
    model.write_bytes(mesh.binary_stl())
    setup = time_render(model, folder / "pixel.png", runs, {"size": 1})
    one = time_render(model, folder / "one.png", runs, {"size": SIZE})
    costs = {"a thumbnail": one,
             f"{VIEWS} views": time_render(model, folder / "sheet.png", runs,
                                           {"size": SIZE, "views": VIEWS})}
    for name, revise in bench.chosen(REVISIONS):
        later = bench.folder("views", name) / "model.stl"
        later.write_bytes(revise(mesh).binary_stl())
        costs[f"diff: {name}"] = time_command(
            [BINARY, "diff", model, later, "--size", SIZE, "-o", later.with_suffix(".png")], runs)
    yield table([f"{count(triangles)} triangles:", "ms", "Thumbnails", "CPU ms", "Peak MB"],
                [[name, ms(cost.seconds), times(cost.seconds / one.seconds), ms(cost.cpu_seconds),
                  mb(cost.peak)] for name, cost in costs.items()])
    bound = setup.seconds + VIEWS * (one.seconds - setup.seconds)
    yield f"The bound on {VIEWS} views is {ms(bound)} ms."
