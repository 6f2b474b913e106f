"""Real clients, each with its own idea of a form and of an early refusal. Chromium's turn is in
the browser suite."""
import json
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest
import requests

from support import multipart
from support.client import as_bytes
from uploads import BALL, textured


def output_of(*command):
    """For a command that prints the body and then the status."""
    output = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    return int(output[-3:]), output[:-3]


def curl(*flags):
    return lambda url, paths: output_of("curl", "-s", "--noproxy", "*", "-w", "%{http_code}", url,
                                        *flags, *(f"-Ffile=@{path}" for path in paths))


def node(way):
    return lambda url, paths: output_of("node", Path(__file__).with_name("client.mjs"), way, url,
                                        *paths)


def python_requests(url, paths):
    with requests.Session() as session:
        session.trust_env = False
        reply = session.post(url, files=[("file", (p.name, p.read_bytes())) for p in paths])
    return reply.status_code, reply.content


def python_urllib(url, paths):
    request = urllib.request.Request(url, *multipart({p.name: p.read_bytes() for p in paths}))
    try:
        reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as refusal:
        reply = refusal
    with reply:
        return reply.status, reply.read()


CLIENTS = {"curl": curl(), "curl without Expect": curl("-HExpect:"),
           "curl chunked": curl("-HTransfer-Encoding: chunked"), "requests": python_requests,
           "urllib": python_urllib, "node fetch": node("fetch"), "node http": node("http")}


def saved(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(as_bytes(content))
    return [folder / name for name in files]


@pytest.mark.parametrize("client", CLIENTS)
def test_its_form_is_read(server, tmp_path, client):
    files = textured("mur doré.png")
    reply = CLIENTS[client](f"{server.url}/v1/render", saved(tmp_path, files))
    assert reply == (200, server.render(files).body)


@pytest.mark.parametrize("client", CLIENTS)
def test_it_sees_the_413(start_server, tmp_path, client):
    server = start_server("--max-upload", "1M")
    paths = saved(tmp_path, {"a.scn": BALL, "large.bin": bytes(40 << 20)})
    status, body = CLIENTS[client](f"{server.url}/v1/render", paths)
    assert status == 413 and "--max-upload" in json.loads(body)["detail"]


def test_curl_is_told_about_its_d_flag(server, tmp_path):
    path, = saved(tmp_path, {"a.scn": BALL})
    url = f"{server.url}/v1/render"
    assert curl("--data-binary", f"@{path}")(url, [])[0] == 200
    assert b"--data-binary" in curl("-d", f"@{path}")(url, [])[1]
