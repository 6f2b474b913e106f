"""Many requests at once."""
import base64
import json
import random
from concurrent.futures import ThreadPoolExecutor

from support import ROOT, peak_memory, read_folder, resident, wait_until
from uploads import BALL, TETRAHEDRON, assert_problem, padded, textured, zipped
from wire import EVENTS, MEBIBYTE, SANITIZED, await_rest

EXAMPLES = ROOT / "static/examples"


def mixed_requests():
    """Each is a path, a body and options."""
    uploads = [read_folder(EXAMPLES / name) for name in ("glass", "maps", "shapes", "rocket")]
    uploads += [zipped(textured()), TETRAHEDRON, padded(300000), {"a.scn": "spere"},
                {"a.scn": "mtllib absent.mtl\n" + BALL}]
    requests = [("/v1/render", upload, {"size": size, "samples": 1, "headers": headers})
                for upload in uploads for size, headers in ((17, {}), (72, {}), (24, EVENTS))]
    requests += [("/v1/inspect", upload, {}) for upload in uploads]
    order = json.dumps({"scene": BALL, "background": "transparent"})
    return requests + [("/v1/render", order, {"headers": {"Content-Type": "application/json"}})]


def outcome(server, request):
    path, upload, options = request
    reply = server.post(path, upload, **options)
    if reply.headers["Content-Type"] != "text/event-stream":
        return reply.status, reply.body
    name, data = reply.events()[-1]
    return name, base64.b64decode(data["png"]) if name == "result" else data


def at_once(count, function, items):
    with ThreadPoolExecutor(count) as clients:
        return list(clients.map(function, items))


def test_a_thousand_mixed_requests_give_the_same_bytes_as_each_alone(start_server):
    requests = mixed_requests()
    lonely = start_server("--workers", 1)
    alone = [outcome(lonely, request) for request in requests]
    assert {status for status, _ in alone} == {200, 422, "result", "error"}

    server = start_server("--workers", 4, "--queue-timeout", 600)
    picks = random.Random(1).choices(range(len(requests)), k=1000)
    assert all(at_once(100, lambda i: outcome(server, requests[i]) == alone[i], picks))
    await_rest(server)


def assert_served_or_cleanly_refused(replies, expected, flag):
    assert {reply.status for reply in replies} <= {200, 503}
    for reply in replies:
        if reply.status == 200:
            assert reply.body == expected
        else:
            assert_problem(reply, 503, "busy", flag)


def test_past_the_queue_there_are_only_clean_refusals(start_server):
    server = start_server("--workers", 1, "--queue", 2)
    files = read_folder(EXAMPLES / "glass")
    expected = server.render(files, size=200).body
    replies = at_once(50, lambda _: server.render(files, size=200), range(150))
    assert_served_or_cleanly_refused(replies, expected, "--queue")
    assert {reply.status for reply in replies} == {200, 503}
    await_rest(server)


def test_past_the_budget_there_are_only_clean_refusals_and_memory_comes_back(start_server):
    budget = 64 * MEBIBYTE
    server = start_server("--workers", 4, "--max-memory", budget)
    uploads = [{**textured(side=side), "filler.bin": bytes(filler * MEBIBYTE)}
               for side, filler in ((1800, 0), (500, 1), (1200, 3), (2, 9))]
    expected = server.render(textured()).body
    idle = resident(server)
    assert all(server.render(upload).body == expected for upload in uploads)

    with peak_memory(server) as peak:
        replies = at_once(40, server.render, uploads * 50)
    assert_served_or_cleanly_refused(replies, expected, "--max-memory")
    assert {reply.status for reply in replies} == {200, 503}
    await_rest(server)
    if not SANITIZED:
        assert peak.bytes <= idle + budget
        wait_until(lambda: resident(server) < idle + 4 * MEBIBYTE)
