"""A catalogue of small models against as many requests, and how it grows."""
import os
import shutil
import subprocess
import time

from bench import meshes
from bench.measure import Failure
from bench.report import count, mb, ms, table, times
from support import BINARY, Server

SIZE = 256


def write_models(folder, number):
    shutil.rmtree(folder)
    shapes = [meshes.blob(500).binary_stl(), meshes.knot(800).binary_stl()]
    for n in range(number):
        path = folder / f"pack-{n // 50}" / f"{n}.stl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(f"{n:8}".encode() + shapes[n % 2][8:])


def time_catalog(models, site):
    """Seconds, and the peak size of the command without its workers."""
    start = time.perf_counter()
    process = subprocess.Popen([BINARY, "render", models, "--gallery", f"--size={SIZE}",
                                "--out-dir", site], stderr=subprocess.DEVNULL)
    peak = 0
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        with open(f"/proc/{process.pid}/status") as status:
            peak = max([peak] + [int(line.split()[1]) for line in status if "VmHWM" in line])
        time.sleep(0.002)
    if process.wait():
        raise Failure(f"the catalogue of {models} failed")
    return time.perf_counter() - start, peak * 1024


def time_requests(models):
    bodies = [path.read_bytes() for path in models.rglob("*.stl")]
    with Server() as server:
        start = time.perf_counter()
        for body in bodies:
            if server.request("POST", f"/v1/render?size={SIZE}", body).status != 200:
                raise Failure("a request failed")
        return time.perf_counter() - start


def run(bench):
    rows = []
    for number in (10, 100) if bench.quick else (100, 1000, 10000):
        models, site = bench.folder("catalog", "models"), bench.folder("catalog", "site")
        write_models(models, number)
        shutil.rmtree(site)
        (first, peak), (again, _) = time_catalog(models, site), time_catalog(models, site)
        requests = time_requests(models)
        rows.append([count(number), ms(requests), ms(first), times(requests / first), ms(again),
                     times(requests / again), ms(first / number), mb(peak)])
    yield table(["Models", "As requests", "Catalogue", "Lead", "Unchanged", "Lead", "A model",
                 "The command's memory"], rows)
