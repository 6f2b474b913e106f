"""What surrounds a job: starting a command, and taking a request to its worker and back.

With BASELINE set to another binary, the two take turns."""
import contextlib
import io
import os
import subprocess
import time

import numpy as np
from PIL import Image

from bench import meshes, samples
from bench.measure import Work
from bench.report import table
from support import BINARY, Server

BALL = "image 16 16\nsphere\n"


def with_tiff():
    image = io.BytesIO()
    Image.new("RGB", (2, 2)).save(image, "TIFF")
    return Work({"a.scn": "mtllib a.mtl\nusemtl a\n" + BALL, "a.mtl": "newmtl a\nmap_Kd a.tif\n",
                 "a.tif": image.getvalue()})


CASES = {
    "a ball": (200, lambda: Work({"a.scn": BALL})),
    "a ball, with a library for its TIFF": (50, with_tiff),
    "textured knot 20k": (20, lambda: samples.textured_model(20_000, 256).having(size=256)),
    "blob 300k": (10, lambda: samples.model(meshes.blob, 300_000).having(size=256)),
}


def medians(runs, actions):
    """In milliseconds, or a dash for an action that fails."""
    def seconds(action):
        start = time.perf_counter()
        return time.perf_counter() - start if action() else np.nan

    times = np.median([[seconds(action) for action in actions] for _ in range(runs)], axis=0)
    return ["-" if np.isnan(each) else f"{each * 1e3:.2f}" for each in times]


def command(binary, work, folder):
    flags = [f"--{name}={value}" for name, value in work.options.items()]
    arguments = [binary, "render", work.write(folder), "-o", "-", *flags]
    return lambda: subprocess.run(arguments, capture_output=True).returncode == 0


def request(server, work):
    message = (work.path(), *work.body_and_headers())
    return lambda: server.request("POST", *message).status == 200


def run(bench):
    binaries = {"": BINARY}
    if "BASELINE" in os.environ:
        binaries[", baseline"] = os.environ["BASELINE"]
    rows = []
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(Server(binary=each)) for each in binaries.values()]
        for name, (runs, make) in bench.chosen(CASES):
            work, folder = make(), bench.folder("overhead", name)
            commands = [command(each, work, folder) for each in binaries.values()]
            rows.append([name, *medians(bench.runs(runs), commands),
                         *medians(bench.runs(runs), [request(each, work) for each in servers])])
    yield table(["Median ms:", *(kind + label for kind in ("Command", "Request")
                                 for label in binaries)], rows)
