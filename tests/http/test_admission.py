"""Fairness, the queue, cancelling and draining."""
import base64
import signal
import socket
import struct

import numpy as np
import pytest

from support import run, state_of, wait_until, workers_of
from uploads import BALL, ENDLESS, ENDLESS_OPTIONS, RED, assert_problem, centre
from wire import EVENTS, await_metrics, await_rest, logged


def pauses(server):
    return server.metrics()["raypost_job_pauses_total"]


def occupy(server, call, count):
    """Endless renders, of which one runs and the rest are paused."""
    calls = []
    for waiting in range(count):
        calls.append(call(server).post_endless())
        await_metrics(server, jobs_running=1, queue_length=waiting)
    return calls


def test_a_small_request_passes_many_endless_ones(start_server, call):
    server = start_server("--workers", 1, "--queue-timeout", 600, "--time-limit", 600)
    calls = [call(server).post_endless() for _ in range(12)]
    for _ in range(10):
        assert centre(server.render(BALL)) == RED
    await_metrics(server, jobs_running=1, queue_length=11)
    for each in calls:
        each.hang_up()
    await_rest(server)


def test_a_paused_request_goes_on_where_it_was(start_server, call):
    server = start_server("--workers", 2)
    holder = call(server).post_endless()
    await_metrics(server, jobs_running=1)
    # How long a render takes depends on the machine, so they grow until one has to wait.
    for step in range(1, 16):
        size = round(16 * 1.5 ** step)
        rivals = [call(server).post(ENDLESS, EVENTS, size=size) for _ in range(2)]
        wait_until(lambda: pauses(server)
                   or server.metrics()["raypost_job_duration_seconds_count"] == 2 * step)
        if pauses(server):
            break
    assert pauses(server)
    holder.hang_up()
    alone = server.render(ENDLESS, size=size).body
    for rival in rivals:
        *progress, (_, result) = rival.reply().events()
        assert base64.b64decode(result["png"]) == alone
        steps = [event["done"] for _, event in progress]
        assert steps == sorted(steps)
    await_rest(server)


def test_a_pause_takes_hold_in_the_middle_of_a_tile(start_server, call):
    server = start_server("--workers", 1, "--queue-timeout", 600, "--time-limit", 600)
    ballast = "light 0 1 0 0 0 .1\nplane\ntranslate 0 0 -9\n" * 250
    slow_tiles = {**ENDLESS, "endless.scn": ENDLESS["endless.scn"] + ballast}
    for _ in range(6):
        call(server).post(slow_tiles, depth=32, **ENDLESS_OPTIONS)
    await_metrics(server, jobs_running=1, queue_length=5)
    wait_until(lambda: sorted(map(state_of, workers_of(server))).count("T") == 5)
    assert [state_of(worker) for worker in workers_of(server)].count("R") == 1


def test_a_pause_counts_as_time_in_the_queue_and_not_as_work(start_server, call):
    server = start_server("--workers", 1, "--time-limit", 0.5)
    calls = [call(server).post_endless({"X-Request-Id": f"r{i}"}) for i in range(4)]
    for each in calls:
        assert_problem(each.reply(), 422, "time_limit")
    last = max((logged(server, f"r{i}") for i in range(4)), key=lambda entry: entry["queued_ms"])
    assert 0 < last["queued_ms"] <= last["ms"] - last["render_ms"]
    assert last["render_ms"] > 0


def test_paused_requests_take_only_part_of_the_memory(start_server, call):
    server = start_server("--workers", 1, "--max-memory", "66M", "--time-limit", 600)
    files = {**ENDLESS, "filler.bin": bytes(17 << 20)}
    rivals = [call(server).post(files, **ENDLESS_OPTIONS)]
    await_metrics(server, jobs_running=1)
    rivals.append(call(server).post(files, **ENDLESS_OPTIONS))
    loser, = wait_until(lambda: [rival for rival in rivals if rival.has_news()])
    assert_problem(loser.reply(), 503, "busy", "to wait in (--max-memory)")
    assert centre(server.render(BALL)) == RED


def test_a_full_queue_refuses_long_requests_but_not_small_ones(start_server, call):
    server = start_server("--workers", 1, "--queue", 2)
    occupy(server, call, 3)
    assert_problem(server.render(ENDLESS, **ENDLESS_OPTIONS), 503, "busy", "--queue")
    assert centre(server.render(BALL)) == RED


def test_nobody_waits_in_the_queue_for_ever(start_server, call):
    server = start_server("--workers", 1, "--queue-timeout", 0.2)
    rivals = [call(server).post_endless() for _ in range(2)]
    loser, = wait_until(lambda: [rival for rival in rivals if rival.has_news()])
    assert_problem(loser.reply(), 503, "busy", "--queue-timeout")


def test_the_time_limit_stops_a_render(start_server):
    server = start_server("--time-limit", 0.2)
    assert_problem(server.render(ENDLESS, **ENDLESS_OPTIONS), 422, "time_limit", "--time-limit")
    await_rest(server)


@pytest.mark.parametrize("headers", [{}, EVENTS])
def test_hanging_up_frees_a_place_in_the_queue_and_a_running_slot(start_server, call, headers):
    server = start_server("--workers", 1, "--queue-timeout", 600, "--time-limit", 600)
    running = call(server).post_endless({**headers, "X-Request-Id": "running"})
    await_metrics(server, jobs_running=1)
    waiting = call(server).post_endless({**headers, "X-Request-Id": "waiting"})
    await_metrics(server, queue_length=1)
    for name, each in ("waiting", waiting), ("running", running):
        each.hang_up()
        assert logged(server, name)["code"] == "cancelled"
    await_rest(server)


@pytest.mark.parametrize("headers", [{}, EVENTS])
def test_shutting_the_sending_side_is_no_hang_up(start_server, call, headers):
    server = start_server("--time-limit", 0.4)
    quick, slow = call(server).post({"a.scn": BALL}), call(server).post_endless(headers)
    for each in quick, slow:
        each.socket.shutdown(socket.SHUT_WR)
    assert centre(quick.reply()) == RED
    assert b'"code":"time_limit"' in slow.reply().body


@pytest.mark.parametrize("headers", [{}, EVENTS])
def test_hanging_up_is_noticed_long_after_a_half_close(start_server, call, headers):
    server = start_server("--time-limit", 600)
    leaver = call(server).post_endless({**headers, "X-Request-Id": "left"})
    leaver.socket.shutdown(socket.SHUT_WR)
    for _ in range(3):  # a proxy may swallow as many writes
        assert leaver.socket.recv(1 << 16)
    leaver.hang_up()
    assert logged(server, "left")["code"] == "cancelled"
    await_rest(server)


def test_hanging_up_in_an_upload_frees_its_memory(start_server, call):
    server = start_server()
    with call(server).head({"Content-Length": 9000, "X-Request-Id": "half"}).send(bytes(4000)):
        await_metrics(server, memory_used_bytes=4000)
    assert logged(server, "half")["status"] == 499
    await_rest(server)


def long_to_parse():
    return {"a.scn": "sphere 0 0 0 1\nrotate 30 1 2 3\n" * 1_000_000}


def long_to_build():
    count = 1_000_000
    triangles = np.zeros(count, [("numbers", "<f4", 12), ("attributes", "<u2")])
    triangles["numbers"] = np.random.default_rng(1).random((count, 12))
    return {"a.stl": bytes(80) + struct.pack("<I", count) + triangles.tobytes()}


@pytest.mark.parametrize("phase, files", [("parse", long_to_parse), ("build", long_to_build)])
def test_hanging_up_stops_the_work_on_a_large_input(start_server, call, phase, files):
    server = start_server("--workers", 1, "--time-limit", 600)
    with call(server).post(files(), {**EVENTS, "X-Request-Id": "left"}, size=8192) as stream:
        stream.await_phase(phase)
    assert logged(server, "left")["code"] == "cancelled"
    await_rest(server)


def await_draining(server):
    wait_until(lambda: server.get("/readyz").status == 503)


def test_sigterm_finishes_what_was_accepted(start_server, call):
    server = start_server()
    assert run("health", "--port", server.port).returncode == 0
    idle = call(server)
    assert idle.head({}, "/readyz", "GET").reply().status == 200
    uploading = call(server).head({"Content-Length": len(BALL)}).send(BALL[:5].encode())
    await_metrics(server, memory_used_bytes=5)
    server.process.terminate()
    await_draining(server)
    assert server.get("/healthz").status == 200
    assert run("health", env={"RAYPOST_PORT": str(server.port)}).returncode == 1
    assert_problem(server.render(BALL), 503, "draining")
    assert centre(uploading.send(BALL[5:].encode()).reply()) == RED
    assert server.process.wait(60) == 0
    assert idle.is_closed()


def test_work_is_still_taken_during_the_drain_delay(start_server):
    server = start_server("--drain-delay", 600)
    server.process.terminate()
    await_draining(server)
    reply = server.render(BALL)
    assert centre(reply) == RED and reply.headers["Connection"] == "close"
    server.process.send_signal(signal.SIGINT)  # a second signal ends the wait
    assert server.process.wait(60) == 0


def test_the_drain_timeout_sends_the_rest_elsewhere(start_server, call):
    server = start_server("--workers", 1, "--drain-timeout", 0.1)
    calls = occupy(server, call, 2)
    assert server.stop() == 0
    for each in calls:
        assert_problem(each.reply(), 503, "busy", "--drain-timeout")
