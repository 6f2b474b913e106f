"""`make validate-deploy`: each file under docker/ before the tool that will read it."""
import contextlib
import json
import os
import shutil
import subprocess

import pytest

from cluster import reserve_port
from support import ROOT, wait_until


def attempt(*command, **env):
    return subprocess.run(command, env={"PATH": os.environ["PATH"], **env}, text=True, timeout=120,
                          capture_output=True)


def output_of(*command, **env):
    result = attempt(*command, **env)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_workflow():
    output_of("actionlint", ROOT / "docker/thumbnails.yml")


def test_compose():
    command = ("docker-compose", "--env-file", os.devnull, "--file", ROOT / "docker/compose.yaml",
               "config", "--format", "json")
    services = json.loads(output_of(*command, RAYPOST_TOKEN="secret"))["services"]
    assert [port["host_ip"] for service in services.values()
            for port in service.get("ports", [])] == ["127.0.0.1"]
    assert "RAYPOST_TOKEN" in attempt(*command).stderr


def free_port():
    with reserve_port() as holder:
        return holder.getsockname()[1]


@pytest.fixture
def kubectl(tmp_path):
    """The command for an API server on loopback. It has no nodes, so no pod ever starts."""
    store, peer, port = f"http://127.0.0.1:{free_port()}", free_port(), free_port()
    key, token = tmp_path / "key", os.urandom(16).hex()
    output_of("openssl", "genrsa", "-out", key)
    (tmp_path / "users").write_text(f"{token},admin,1,system:masters\n")
    commands = [
        ["etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}",
         f"--listen-peer-urls=http://127.0.0.1:{peer}"],
        ["kube-apiserver", f"--etcd-servers={store}", "--bind-address=127.0.0.1",
         f"--secure-port={port}", "--advertise-address=127.0.0.1", "--cert-dir=.",
         "--endpoint-reconciler-type=none", "--token-auth-file=users",
         "--service-account-issuer=https://localhost", f"--service-account-key-file={key}",
         f"--service-account-signing-key-file={key}"]]
    command = ("kubectl", f"--kubeconfig={os.devnull}", f"--server=https://127.0.0.1:{port}",
               f"--certificate-authority={tmp_path}/apiserver.crt", f"--token={token}",
               f"--cache-dir={tmp_path}/cache")
    with contextlib.ExitStack() as stack:
        for each in commands:
            stack.callback(stack.enter_context(subprocess.Popen(each, cwd=tmp_path)).kill)
        wait_until(lambda: attempt(*command, "get", "namespace", "default").returncode == 0, 180)
        yield command


def test_kubernetes(kubectl, tmp_path):
    folder = shutil.copytree(ROOT / "docker/kubernetes", tmp_path / "manifests")
    (folder / "token").write_text("secret\n")
    output_of(*kubectl, "label", "namespace", "default",
              "pod-security.kubernetes.io/warn=restricted")
    output_of(*kubectl, "apply", "--kustomize", folder, "--validate=strict", "--warnings-as-errors")
    secret = output_of(*kubectl, "get", "deployment", "raypost", "--output",
                       "jsonpath={..secretKeyRef.name}")
    assert output_of(*kubectl, "get", "secret", secret, "--output", "jsonpath={.data.token}")
