"""`raypost render` against F3D as a whole process, and against <model-viewer> in a warm browser."""
import contextlib
import subprocess

from PIL import Image

from bench import meshes, samples
from bench.measure import Failure, Work, time_command, time_render
from bench.model_viewer import model_viewer
from bench.report import contact_sheet, mb, ms, summary, table, times

GLTF = (".gltf", ".glb")
SMALL = {
    "blob 2k": lambda: samples.model(meshes.blob, 2000),
    "textured knot 20k": lambda: samples.textured_model(20_000, 1024),
    "blob 20k, GLB": lambda: samples.gltf_model(meshes.blob, 20_000),
}
LARGE = {
    "heap 100k, STL": lambda: Work({"model.stl": meshes.heap(100_000).binary_stl()}),
    "blob 1M": lambda: samples.model(meshes.blob, 10**6),
    "blob 20k with five 2048² maps, GLB": lambda: samples.gltf_model(meshes.blob, 20_000, 2048),
    "blob 1M, GLB": lambda: samples.gltf_model(meshes.blob, 10**6),
}


@contextlib.contextmanager
def x_display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


def models(bench):
    """Yields each model's name and path, and the folder to run in."""
    for name, make in bench.chosen({**SMALL, **({} if bench.quick else LARGE)}):
        folder = bench.folder("thumbnails", name)
        yield name, make().write(folder), folder
    for path in sorted(bench.models.rglob("*")) if bench.models else []:
        name = str(path.relative_to(bench.models))
        if path.suffix.lower() in (".obj", ".stl", *GLTF) and bench.wants(name):
            yield name, path, bench.models


def time_f3d(path, picture, runs, display):
    command = ["f3d", path, "--output", picture, "--resolution", "512,512", "--fxaa", "--ssao"]
    try:
        return time_command(command, runs, cwd=path.parent, env={"DISPLAY": display})
    except Failure:
        return None


def if_drawn(measure, path, picture, *more):
    """A peer's cost, or None if it gives no picture or a blank one."""
    picture.unlink(missing_ok=True)
    cost = measure(path, picture, *more)
    return cost if cost and picture.exists() and not Image.open(picture).getcolors(1) else None


def run(bench):
    rows, pictures, runs = [], {}, bench.runs(3)
    leads = {"OBJ and STL": {}, "glTF": {}}
    with x_display() as display, model_viewer(bench.build / "model-viewer/node_modules") as viewer:
        for name, path, home in models(bench):
            folder, is_gltf = bench.folder("thumbnails", name), path.suffix.lower() in GLTF
            f3d = if_drawn(time_f3d, path, folder / "F3D.png", runs, display)
            web = is_gltf and if_drawn(viewer.time, path, folder / "model-viewer.png", runs)
            ours = time_render(path, folder / "raypost.png", runs, cwd=home)
            peers = {peer: cost for peer, cost in (("F3D", f3d), ("model-viewer", web)) if cost}
            pictures[name] = folder / "raypost.png"
            pictures.update({f"{peer}: {name}": folder / f"{peer}.png" for peer in peers})
            lead = peers and min(cost.seconds for cost in peers.values()) / ours.seconds
            if lead:
                leads["glTF" if is_gltf else "OBJ and STL"][name] = lead
            rows.append([name, *([ms(f3d.seconds), mb(f3d.peak)] if f3d else ["no picture", ""]),
                         ms(web.seconds) if web else "no picture" * is_gltf,
                         ms(ours.seconds), mb(ours.peak), times(lead) if lead else ""])
    if rows:
        contact_sheet(pictures, bench.folder("thumbnails"))
        yield table(["Model:", "F3D ms", "MB", "model-viewer ms", "raypost ms", "MB", "Lead"], rows)
    for kind, ratios in leads.items():
        if ratios:
            yield f"On the {kind} models that a peer draws: {summary(ratios)}."
