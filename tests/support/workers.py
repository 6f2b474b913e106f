"""Watching the processes below a command or a server."""
import contextlib
import re
import signal
import threading
import types
from pathlib import Path


def proc(pid, name):
    """Empty once the process is gone."""
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    return ""


def children_of(pid):
    return [int(child) for child in proc(pid, f"task/{pid}/children").split()]


def workers_of(owner):
    """The owner is a Server or a Popen."""
    return [worker for fork_server in children_of(getattr(owner, "process", owner).pid)
            for worker in children_of(fork_server)]


def state_of(pid):
    """R if it runs, T if it is paused, and Z or nothing if it has ended."""
    return proc(pid, "stat").rpartition(") ")[2][:1]


def resident(server):
    """Of the server and its workers: private memory, and the bodies that they share."""
    def private(pid):
        return sum(map(int, re.findall(r"Pss_Anon:\s*(\d+)", proc(pid, "smaps_rollup")))) * 1024

    bodies = 0
    for file in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            bodies += file.stat().st_size if "memfd:body" in str(file.readlink()) else 0
    return bodies + sum(map(private, [server.process.pid, *workers_of(server)]))


@contextlib.contextmanager
def peak_memory(server):
    """Samples `resident`. The largest so far is the `bytes` of what this yields. The server is
    stopped meanwhile, or memory that it passes from one job to the next would count twice."""
    peak, ended = types.SimpleNamespace(bytes=0), threading.Event()

    def sample():
        while not ended.wait(0.01):
            server.process.send_signal(signal.SIGSTOP)
            peak.bytes = max(peak.bytes, resident(server))
            server.process.send_signal(signal.SIGCONT)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peak
    finally:
        ended.set()
        sampler.join()
