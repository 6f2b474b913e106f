"""`raypost render` against F3D, each as a whole process with its default look."""
import contextlib
import subprocess

from PIL import Image

from bench import meshes, samples
from bench.measure import Failure, Work, time_command, time_render
from bench.report import contact_sheet, mb, ms, summary, table, times

SMALL = {
    "blob 2k": lambda: samples.model(meshes.blob, 2000),
    "textured knot 20k": lambda: samples.textured_model(20_000, 1024),
}
LARGE = {
    "heap 100k, STL": lambda: Work({"model.stl": meshes.heap(100_000).binary_stl()}),
    "blob 1M": lambda: samples.model(meshes.blob, 10**6),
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
        if path.suffix.lower() in (".obj", ".stl") and bench.wants(name):
            yield name, path, bench.models


def time_f3d(path, picture, runs, display):
    """None if it gives no picture, or a blank one."""
    picture.unlink(missing_ok=True)
    command = ["f3d", path, "--output", picture, "--resolution", "512,512", "--fxaa", "--ssao"]
    try:
        cost = time_command(command, runs, cwd=path.parent, env={"DISPLAY": display})
    except Failure:
        return None
    return cost if picture.exists() and not Image.open(picture).getcolors(1) else None


def run(bench):
    rows, leads, pictures = [], {}, {}
    with x_display() as display:
        for name, path, home in models(bench):
            folder = bench.folder("thumbnails", name)
            theirs = time_f3d(path, folder / "f3d.png", bench.runs(3), display)
            ours = time_render(path, folder / "raypost.png", bench.runs(3), cwd=home)
            pictures[name] = folder / "raypost.png"
            if theirs:
                leads[name] = theirs.seconds / ours.seconds
                pictures[f"F3D: {name}"] = folder / "f3d.png"
            peer = [ms(theirs.seconds), mb(theirs.peak)] if theirs else ["no picture", ""]
            rows.append([name, *peer, ms(ours.seconds), mb(ours.peak),
                         times(leads[name]) if theirs else ""])
    if rows:
        contact_sheet(pictures, bench.folder("thumbnails"))
        yield table(["Model:", "F3D ms", "MB", "raypost ms", "MB", "Lead"], rows)
    if leads:
        yield f"On the models that F3D draws: {summary(leads)}."
