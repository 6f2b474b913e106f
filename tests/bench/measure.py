"""Timing a piece of work as a command or as a request."""
import base64
import contextlib
import json
import os
import re
import resource
import subprocess
import tempfile
import time
import urllib.parse
from dataclasses import dataclass, field
from pathlib import Path

from support import BINARY, Server, multipart, proc, workers_of
from support.client import as_bytes
from support.process import environment

CPUS = sorted(os.sched_getaffinity(0))
TIME_LIMIT = 60
LONG_RUN = 2.5  # seconds, past which one run is steady enough


class Failure(Exception):
    """A program gave no picture."""


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float = None
    peak: int = None  # resident bytes


@dataclass
class Work:
    """Files, of which the first is the main one, and render options."""
    files: dict
    options: dict = field(default_factory=dict)
    sent_as: str = "form"  # or json, raw, or events for a form that asks for progress

    def having(self, **options):
        return Work(self.files, {**self.options, **options}, self.sent_as)

    def write(self, folder):
        """Returns the path of the main file, or of its topmost folder."""
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(as_bytes(content))
        return folder / next(iter(self.files)).split("/")[0]

    def path(self):
        return f"/v1/render?{urllib.parse.urlencode(self.options)}"

    def body_and_headers(self):
        if self.sent_as == "raw":
            return as_bytes(*self.files.values()), {}
        if self.sent_as == "json":
            files = [{"name": name, "base64": base64.b64encode(as_bytes(content)).decode()}
                     for name, content in self.files.items()]
            return json.dumps({"files": files}).encode(), {"Content-Type": "application/json"}
        body, headers = multipart(self.files)
        if self.sent_as == "events":
            headers["Accept"] = "text/event-stream"
        return body, headers


def children_cpu_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run_once(command, env=None, **options):
    cpu, start = children_cpu_seconds(), time.perf_counter()
    done = subprocess.run(list(map(str, command)), env=environment(env), capture_output=True,
                          stdin=subprocess.DEVNULL, **options)
    cost = Cost(time.perf_counter() - start, children_cpu_seconds() - cpu)
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rsplit("\n", 1)[-1]
        raise Failure(f"{Path(command[0]).name} ended with {done.returncode}: {last_words}")
    return cost, done.stdout


def time_command(command, runs, **options):
    """The best of the runs. The first has a time limit and gives the peak memory, by way of GNU
    time: Linux would count our own memory in the peak of a direct child."""
    with tempfile.NamedTemporaryFile("r") as peak:
        watchers = ["time", "-f", "%M", "-o", peak.name, "timeout", "--foreground", TIME_LIMIT]
        costs = [run_once([*watchers, *command], **options)[0]]
        while len(costs) < runs and costs[0].seconds < LONG_RUN:
            costs.append(run_once(command, **options)[0])
        return Cost(min(cost.seconds for cost in costs), min(cost.cpu_seconds for cost in costs),
                    int(peak.read()) * 1024)


def time_render(path, picture, runs, options=None, **more):
    flags = [f"--{name}={value}" for name, value in (options or {}).items()]
    target = ["--out-dir", picture.with_suffix("")] if path.is_dir() else ["-o", picture]
    return time_command([BINARY, "render", path, *flags, *target], runs, **more)


def time_request(server, work, runs):
    """The best time from connecting to the reply's last byte, and the picture."""
    request, times = (work.path(), *work.body_and_headers()), []
    while not times or (len(times) < runs and times[0] < LONG_RUN):
        start = time.perf_counter()
        reply = server.request("POST", *request)
        times.append(time.perf_counter() - start)
        if reply.status != 200:
            raise Failure(reply.json()["detail"])
    if work.sent_as != "events":
        return min(times), reply.body
    name, data = reply.events()[-1]
    if name != "result":
        raise Failure(data["detail"])
    return min(times), base64.b64decode(data["png"])


def peak_of(server):
    """The server's peak and its largest worker's together."""
    def peak(pid):
        return sum(map(int, re.findall(r"VmHWM:\s*(\d+)", proc(pid, "status")))) * 1024
    return peak(server.process.pid) + max(map(peak, workers_of(server)), default=0)


def time_fresh_server(work, runs):
    """The cost, with the peak of a server that has done nothing else, and the picture."""
    with Server("--time-limit", TIME_LIMIT) as server:
        seconds, png = time_request(server, work, runs)
        return Cost(seconds, peak=peak_of(server)), png


@contextlib.contextmanager
def confined_to(cpus):
    """Holds this thread, and the programs that it starts, to these CPUs."""
    os.sched_setaffinity(0, cpus)
    try:
        yield
    finally:
        os.sched_setaffinity(0, CPUS)


def curl_command(server, work, folder, count=1, at_once=1):
    """Makes the request `count` times, and prints the status and seconds of each."""
    body, headers = work.body_and_headers()
    (folder / "body").write_bytes(body)
    return ["curl", "--disable", "--no-progress-meter", "--noproxy", "*", "--parallel",
            "--parallel-immediate", "--parallel-max", str(at_once), "--max-time", str(TIME_LIMIT),
            "--data-binary", f"@{folder / 'body'}", "--output", os.devnull,
            *(f"-H{name}: {value}" for name, value in headers.items()),
            "--write-out", "%{http_code} %{time_total}\n", f"{server.url}{work.path()}#[1-{count}]"]


def time_stream(server, work, folder, count, at_once):
    """The cost to curl of the whole stream, and each request's seconds."""
    cost, output = run_once(curl_command(server, work, folder, count, at_once))
    statuses, seconds = zip(*(line.split() for line in output.decode().splitlines()))
    if statuses != ("200",) * count:
        raise Failure(f"a stream of requests got the statuses {set(statuses)}")
    return cost, list(map(float, seconds))
