"""The worker processes. tests/unit/test_supervisor.c has those that misbehave."""
import ctypes
import errno
import io
import os
import signal
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from support import children_of, proc, state_of, wait_until, workers_of
from uploads import BALL, RED, assert_problem, centre, padded, textured
from wire import EVENTS, SANITIZED, await_metrics, await_rest, logged


def busy_worker(server):
    return wait_until(lambda: [pid for pid in workers_of(server)
                               if int(proc(pid, "stat").split()[13]) > 2])[0]


def have_ended(pids):
    return all(state_of(pid) in ("", "Z") for pid in pids)


def test_a_worker_is_confined_and_holds_nothing_of_the_servers(start_server):
    token = "open-sesame-" * 3
    server = start_server(env={"RAYPOST_TOKEN": token})
    assert centre(server.render(BALL, headers={"Authorization": f"Bearer {token}"})) == RED
    assert server.get("/healthz").json()["confined"] and "CONFINED" not in server.greeting
    for worker in workers_of(server):
        wait_until(lambda: "NoNewPrivs:\t1\nSeccomp:\t2" in proc(worker, "status"))
        assert token not in proc(worker, "environ")
        assert set(os.listdir(f"/proc/{worker}/fd")) == ({"2", "3"} if SANITIZED else {"3"})
        assert "gnutls" not in proc(worker, "maps") and "memfd:body" not in proc(worker, "maps")


def test_a_body_holds_nothing_of_an_earlier_one(start_server):
    server = start_server()
    for size in 900_000, 500_000, 700_000, 200_000:
        assert server.render("broken\n" * (size // 6)).status in (415, 422)
        assert centre(server.render(padded(size))) == RED


def hide_seccomp():
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    allow, refuse = 0x7fff0000, 0x50000 | errno.ENOSYS
    rules = ctypes.c_void_p(library.seccomp_init(allow))
    library.seccomp_rule_add(rules, refuse, library.seccomp_syscall_resolve_name(b"seccomp"), 0)
    library.seccomp_load(rules)


def test_a_kernel_without_seccomp_is_reported(start_server):
    server = start_server(preexec_fn=hide_seccomp)
    assert "NOT CONFINED" in server.greeting and not server.get("/healthz").json()["confined"]
    assert centre(server.render(BALL)) == RED


@pytest.mark.parametrize("headers", [{}, EVENTS])
def test_a_crash_fails_only_its_own_request(start_server, call, headers):
    server = start_server("--workers", 8, "--time-limit", 600)
    victim = call(server).post_endless({**headers, "X-Request-Id": "victim"})
    worker = busy_worker(server)
    bystander = call(server).post_endless()
    await_metrics(server, jobs_running=2)
    os.kill(worker, signal.SIGABRT)
    assert b'"code":"crashed"' in victim.reply().body
    assert logged(server, "victim")["status"] == 500
    assert centre(server.render(BALL)) == RED and not bystander.has_news()
    bystander.hang_up()
    await_rest(server)


def test_idle_workers_that_died_cost_no_request(start_server):
    server = start_server()
    server.render(BALL)
    idle = workers_of(server)
    for worker in idle:
        os.kill(worker, signal.SIGKILL)
    wait_until(lambda: have_ended(idle))
    assert centre(server.render(BALL)) == RED


def test_workers_end_with_the_server_even_when_paused(start_server, call):
    server = start_server("--workers", 1, "--time-limit", 600)
    for _ in range(2):
        call(server).post_endless()
    wait_until(lambda: "T" in map(state_of, workers_of(server)))
    family = children_of(server.process.pid) + workers_of(server)
    server.process.kill()
    server.process.wait()
    wait_until(lambda: have_ended(family))


def test_a_sigterm_to_every_process_still_drains(start_server, call):
    server = start_server("--time-limit", 1)
    running = call(server).post_endless()
    await_metrics(server, jobs_running=1)
    for pid in [server.process.pid, *children_of(server.process.pid), *workers_of(server)]:
        os.kill(pid, signal.SIGTERM)
    assert_problem(running.reply(), 422, "time_limit")
    assert server.process.wait(60) == 0


def test_a_server_that_can_start_no_worker_exits(start_server):
    server = start_server()
    os.kill(*children_of(server.process.pid), signal.SIGKILL)
    assert server.process.wait(60) == 1 and "fork server" in server.log_text()


def test_a_library_is_loaded_when_needed_and_its_worker_ends(start_server):
    def loaded():
        return "libtiff" in proc(*children_of(server.process.pid), "maps")

    server = start_server()
    assert centre(server.render(textured())) == RED and not loaded()
    tiff = io.BytesIO()
    Image.new("RGB", (2, 2), tuple(RED)).save(tiff, "TIFF")
    for _ in range(20):
        assert centre(server.render({**textured("a.tif"), "a.tif": tiff.getvalue()})) == RED
    assert loaded()
    wait_until(lambda: len(workers_of(server)) <= 2)
    assert len(list(Path(f"/proc/{server.process.pid}/fd").iterdir())) < 20


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_worker_needs_no_file_for_an_encoding(server, encoding):
    assert centre(server.render(("\ufeff" + BALL).encode(encoding))) == RED


@pytest.mark.parametrize("stored, encoded", [("wXll.png", "wäll.png".encode("cp437")),
                                             ("wäll.png", "wäll.png".encode())])
def test_nor_for_the_names_in_a_zip(server, stored, encoded):
    files, archive = textured("wäll.png"), io.BytesIO()
    files[stored] = files.pop("wäll.png")
    with zipfile.ZipFile(archive, "w") as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    assert centre(server.render(archive.getvalue().replace(stored.encode(), encoded))) == RED
