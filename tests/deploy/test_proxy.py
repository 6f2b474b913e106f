"""Replicas behind docker/haproxy.cfg."""
import concurrent.futures
import contextlib
import http.client
import signal
import threading
import time

import pytest

from cluster import AUTHORIZED, Cluster, renders
from support import wait_until

SCENE = "image 64 64\nlookat 0 0 5  0 0 0  0 1 0  40\nlight 3 3 5  0 0 0  1 1 1  1 1 1\n" \
        "sphere 0 0 0 1\n"
ENDLESS = "size=8192&samples=256"


def scene_of(kilobytes):
    return SCENE + "# padding\n" * (kilobytes * 100)


@pytest.fixture(scope="module")
def cluster():
    with Cluster("--max-upload", "8M") as running:
        yield running


@pytest.fixture
def own_cluster():
    with Cluster() as running:
        yield running


@pytest.fixture(scope="module")
def picture(server):
    reply = server.render(SCENE)
    assert reply.pixels().std() > 10
    return reply.body


def is_working(replica):
    return replica.metrics(AUTHORIZED)["raypost_jobs_running"] > 0


def begin_endless(cluster, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", cluster.port, timeout=60)
    connection.request("POST", f"/v1/render?{ENDLESS}", SCENE, {**AUTHORIZED, **(headers or {})})
    return contextlib.closing(connection)


def test_a_rolling_restart_under_load_loses_no_request(own_cluster, picture):
    finished = threading.Event()

    def load(body):
        for _ in range(5000):
            reply = own_cluster.render(body, headers=AUTHORIZED)
            assert (reply.status, reply.body) == (200, picture), reply
            if finished.wait(0.02):
                return
        pytest.fail("the load ended before the restart")

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        clients = [pool.submit(load, scene_of(kilobytes)) for kilobytes in 2 * (0, 100, 1500)]
        try:
            for index in range(3):
                own_cluster.restart(index)
        finally:
            finished.set()
            for client in clients:
                client.result()


@pytest.mark.parametrize("kilobytes, flags", [
    pytest.param(0, "", id="the proxy repeats a small request"),
    pytest.param(200, "--retry 5", id="a larger one gets 502"),
    pytest.param(20_000, "--retry 5 --retry-all-errors", id="an upload is cut off"),
])
def test_clients_get_their_pictures_when_a_replica_is_killed(own_cluster, picture, tmp_path,
                                                             kilobytes, flags):
    (tmp_path / "scene").write_text(scene_of(kilobytes))
    victim = own_cluster.replicas[0].process
    victim.send_signal(signal.SIGSTOP)  # so that it is sure to hold requests when it dies
    outputs = [tmp_path / f"{i}.png" for i in range(9)]
    clients = [own_cluster.curl("--fail-with-body", *flags.split(), "--output", output,
                                "--data-binary", f"@{tmp_path}/scene") for output in outputs]
    wait_until(lambda: sum(client.poll() is not None for client in clients) >= 3)
    time.sleep(0.2)
    held = sum(client.poll() is None for client in clients)
    victim.kill()

    assert [client.wait() for client in clients] == [0] * len(clients)
    assert [output.read_bytes() for output in outputs] == [picture] * len(clients)
    assert held


def test_with_no_replica_left_clients_are_told_to_retry(own_cluster):
    for replica in own_cluster.replicas:
        replica.process.kill()
        replica.process.wait()
    reply = own_cluster.render(SCENE, headers=AUTHORIZED)
    assert (reply.status, reply.json()["code"]) == (503, "no_replica")
    assert reply.headers["Retry-After"] == "1"


def test_requests_avoid_a_busy_replica(own_cluster, picture):
    with begin_endless(own_cluster):
        wait_until(lambda: any(map(is_working, own_cluster.replicas)))
        for _ in range(6):
            assert own_cluster.render(SCENE, headers=AUTHORIZED).body == picture
        busy, = filter(is_working, own_cluster.replicas)
        assert renders(busy) == []


def test_progress_events_arrive_while_the_render_runs(own_cluster):
    with begin_endless(own_cluster, {"Accept": "text/event-stream"}) as connection:
        stream = connection.getresponse()
        lines = [stream.readline() for _ in range(9)]
        assert lines[::3] == [b"event: progress\n"] * 3
        assert any(map(is_working, own_cluster.replicas))


@pytest.mark.parametrize("accept", ["image/png", "text/event-stream"])
def test_a_hang_up_reaches_the_replica(own_cluster, accept):
    with begin_endless(own_cluster, {"Accept": accept}):
        wait_until(lambda: any(map(is_working, own_cluster.replicas)))
    wait_until(lambda: not any(map(is_working, own_cluster.replicas)), seconds=30)
    assert wait_until(lambda: sum(map(renders, own_cluster.replicas), [])) == [499]


def test_the_token_is_still_needed(cluster):
    assert cluster.render(SCENE).status == 401
    assert cluster.get("/metrics").status == 401
    assert cluster.get("/").status == 200


@pytest.mark.parametrize("origin, status", [("https://render.example", 200),
                                            ("https://other.example", 403)])
def test_only_the_page_under_the_public_name_may_call(cluster, origin, status):
    headers = {**AUTHORIZED, "Host": "render.example", "Origin": origin}
    assert cluster.render(SCENE, headers=headers).status == status


def test_the_proxy_logs_the_request_id(cluster):
    request_id = cluster.render(SCENE, headers=AUTHORIZED).headers["X-Request-Id"]
    wait_until(lambda: request_id in cluster.proxy_log())


@pytest.mark.parametrize("header",
                         ["Expect: 100-continue", "Expect:", "Transfer-Encoding: chunked"])
def test_large_uploads_pass_and_too_large_ones_are_refused(cluster, picture, tmp_path, header):
    def post(megabytes):
        (tmp_path / "scene").write_text(scene_of(megabytes * 1000))
        client = cluster.curl("--header", header, "--data-binary", f"@{tmp_path}/scene")
        return client.communicate()[0]

    assert post(7) == picture
    assert b"--max-upload" in post(30)


def test_a_client_that_sends_everything_first_sees_the_refusal(cluster):
    assert cluster.render(bytes(30 << 20), headers=AUTHORIZED).status == 413
    assert cluster.render(bytes(7 << 20)).status == 401
