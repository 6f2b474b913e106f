"""Each input is handled by a worker process."""
import os
import signal
import subprocess

from support import BINARY, children_of, proc, state_of, wait_until, workers_of

SMALL = "image 8 8\nsphere\n"
ENDLESS = "image 8192 8192\n" + "light 1 2 3 .01 .01 .01\n" * 200 + "plane\n"


def start(work):
    work.put({"a.scn": ENDLESS, "b.scn": SMALL})
    return subprocess.Popen([BINARY, "render", ".", "--workers", "1"], cwd=work.path, text=True,
                            stderr=subprocess.PIPE)


def busy_worker(command):
    return wait_until(lambda: [pid for pid in workers_of(command)
                               if int(proc(pid, "stat").split()[13]) > 2])[0]


def test_a_folder_goes_on_after_a_crash(work):
    with start(work) as command:
        worker = busy_worker(command)
        assert "Seccomp:\t2" in proc(worker, "status")
        os.kill(worker, signal.SIGABRT)
        assert "a.scn: the process that worked on this was killed" in command.stderr.read()
    assert command.returncode == 1 and work.names() == ["a.scn", "b.png", "b.scn"]


def test_a_folder_goes_on_after_the_time_limit(work):
    refusal = work.put({"a.scn": ENDLESS, "b.scn": SMALL}).refusal(".", "--time-limit", 0.3)
    assert "--time-limit" in refusal and work.names() == ["a.scn", "b.png", "b.scn"]


def test_workers_end_with_the_command(work):
    with start(work) as command:
        family = [busy_worker(command), *children_of(command.pid)]
        command.kill()
    wait_until(lambda: all(state_of(pid) in ("", "Z") for pid in family))
