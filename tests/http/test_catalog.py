"""POST /v1/catalog."""
import base64
import io
import json
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import ROOT, read_folder, run, wait_until

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
BROKEN = TRIANGLE + "f 1 2 987\n"
ENDLESS = {"slow.scn": "image 4096 4096\nsphere\n", "raypost.options": "slow.scn samples=256"}


def tar(files):
    body = io.BytesIO()
    with tarfile.open(fileobj=body, mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return body.getvalue()


def catalog(server, files, query="size=16", headers=None):
    return server.request("POST", f"/v1/catalog?{query}", tar(files), headers)


def unzip(body):
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_gives_what_the_command_gives(server, tmp_path):
    examples = ROOT / "static/examples"
    run("render", examples, "--size", 24, "--gallery", "--out-dir", tmp_path, check=True)
    files = {f"assets/{name}": content for name, content in read_folder(examples).items()}
    reply = catalog(server, files, "size=24")
    assert reply.headers["Content-Type"] == "application/zip"
    assert unzip(reply.body) == read_folder(tmp_path)


def test_a_form_has_files_and_options(server):
    files = {"ä.obj": TRIANGLE, "b.obj": BROKEN, "c.obj": TRIANGLE, "d.step": "x"}
    reply = server.post("/v1/catalog", files, size=8,
                        fields={"failed": "skip", "exclude": "c.*", "format": "jpeg"})
    assert sorted(unzip(reply.body)) == ["index.html", "manifest.json", "ä.jpg"]
    assert [reply.headers[f"Raypost-{name}-Count"] for name in ("Model", "Failure", "Skipped")] == [
        "2", "1", "1"]


def test_a_lone_model_is_a_catalogue_of_one(server):
    assert "body.png" in unzip(server.request("POST", "/v1/catalog?size=8", TRIANGLE).body)


def test_every_failure_is_listed(server):
    reply = catalog(server, {"a.obj": BROKEN, "b.obj": TRIANGLE,
                             "p/c.scn": "model absent.obj\n"})
    assert (reply.status, reply.json()["code"]) == (422, "models_failed")
    assert [(failure["model"], failure["code"]) for failure in reply.json()["failures"]] == [
        ("a.obj", "bad_content"), ("p/c.scn", "missing_file")]


@pytest.mark.parametrize("files, query, code", [
    ({"a.obj": TRIANGLE}, "failed=maybe", "bad_option"), ({"a.txt": "", "b": ""}, "", "ambiguous"),
    ({"a.obj": TRIANGLE, "raypost.options": "* size=0"}, "", "bad_option")])
def test_refusals(server, files, query, code):
    assert catalog(server, files, query).json()["code"] == code


def test_the_servers_disk_is_out_of_reach(server):
    reply = catalog(server, {"a.obj": TRIANGLE}, f"environment={ROOT}/api/images/glass.png")
    assert reply.json()["failures"][0]["code"] == "missing_file"


def test_one_upload_never_sees_anothers_names(server):
    for n in range(6):
        files = {"a.obj": "mtllib m.mtl\nusemtl m\n" + TRIANGLE, f"{n}/m.mtl": "newmtl m\nKd 1 0 0"}
        entry, = json.loads(unzip(catalog(server, files).body)["manifest.json"])["models"]
        assert entry["inputs"][0]["path"] == f"{n}/m.mtl"


def test_events_count_the_models(server):
    files = {f"{n}.obj": TRIANGLE for n in range(5)}
    events = catalog(server, files, headers={"Accept": "text/event-stream"}).events()
    assert [name for name, _ in events] == ["progress"] * (len(events) - 1) + ["result"]
    assert events[-1][1]["models"] == 5
    assert base64.b64decode(events[-1][1]["zip"]) == catalog(server, files).body


def test_the_time_limit_holds_for_each_model(start_server):
    reply = catalog(start_server("--time-limit", 1), {**ENDLESS, "a.obj": TRIANGLE}, "failed=skip")
    assert "a.png" in unzip(reply.body)
    _, slow = json.loads(unzip(reply.body)["manifest.json"])["models"]
    assert "time limit" in slow["error"]["detail"]


def test_it_has_a_limit_of_its_own_and_lets_single_requests_pass(start_server):
    server = start_server("--catalog-time-limit", 4, "--workers", 2)
    files = {f"{n}.scn": ENDLESS["slow.scn"] for n in range(8)}
    with ThreadPoolExecutor() as pool:
        long = pool.submit(catalog, server, files, "samples=256")
        wait_until(lambda: server.metrics()["raypost_jobs_running"] > 1)
        assert server.render({"a.obj": TRIANGLE}, size=8).status == 200
        assert not long.done()
        assert "--catalog-time-limit" in long.result().json()["detail"]
    assert server.metrics()["raypost_jobs_running"] == 0


def test_the_default_limits_admit_a_real_repository(server):
    files = {f"{n % 100}/{n}.txt": "x" for n in range(20000)}
    assert "a.png" in unzip(catalog(server, {**files, "a.obj": TRIANGLE}).body)
