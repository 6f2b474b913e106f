"""A small render's latency beside renders that would take hours."""
import contextlib
import subprocess

import numpy as np

from bench import samples
from bench.measure import Failure, curl_command, time_stream
from bench.report import ms, table
from support import Server, wait_until

NEIGHBOURS = {"nothing": 0, "one endless render": 1, "four endless renders": 4}


@contextlib.contextmanager
def endless_renders(server, count, folder):
    work = samples.scene(samples.spheres(1000), samples.GLASS)
    work = work.having(size=8192, samples=256, depth=32)
    with subprocess.Popen(curl_command(server, work, folder, count, count)) as curl:
        try:
            wait_until(lambda: server.metrics()["raypost_jobs_running"])
            yield
            if curl.poll() is not None:
                raise Failure("the endless renders ended early")
        finally:
            curl.terminate()


def run(bench):
    small = samples.scene(samples.spheres(10), samples.MIRROR).having(size=128)
    requests, rows = 100 if bench.quick else 500, []
    for name, count in bench.chosen(NEIGHBOURS):
        with Server() as server, contextlib.ExitStack() as stack:
            if count:
                stack.enter_context(endless_renders(server, count, bench.folder("fairness", name)))
            _, seconds = time_stream(server, small, bench.folder("fairness"), requests, 1)
        rows.append([name, *map(ms, np.percentile(seconds, [50, 99, 100]))])
    yield table([f"{requests} renders of 128 pixels, beside:", "Median ms", "99th percentile",
                 "Slowest"], rows)
