"""One large mesh in each format, as a thumbnail."""
from bench import meshes
from bench.measure import time_render
from bench.report import count, mb, ms, table, times

TRIANGLES = 5_000_000

# The first is the one that the others are measured against.
FORMATS = {
    "binary STL": ("stl", meshes.Mesh.binary_stl),
    "binary PLY": ("ply", meshes.Mesh.binary_ply),
    "ASCII PLY": ("ply", meshes.Mesh.text_ply),
    "3MF": ("3mf", meshes.Mesh.threemf),
    "only its points, as PLY": ("ply", meshes.Mesh.points_ply),
}


def run(bench):
    triangles, lines, first = TRIANGLES // (50 if bench.quick else 1), [], None
    for name, (extension, write) in bench.chosen(FORMATS):
        path = bench.folder("formats", name) / f"model.{extension}"
        path.write_bytes(write(meshes.blob(triangles)))
        cost = time_render(path, path.with_suffix(".png"), bench.runs(3), {"size": 256})
        first = first or cost
        lines.append([name, mb(path.stat().st_size), ms(cost.seconds),
                      times(cost.seconds / first.seconds), ms(cost.cpu_seconds), mb(cost.peak)])
    yield table([f"{count(triangles)} triangles:", "File MB", "ms", "Time", "CPU ms", "Peak MB"],
                lines)
