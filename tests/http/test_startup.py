"""Flags, the environment, and the binary itself."""
import os
import re
import subprocess

import pytest

from support import BINARY, ROOT, run
from wire import SANITIZED


def test_a_flag_wins_over_its_variable(start_server):
    metrics = start_server("--workers=3", env={"RAYPOST_WORKERS": "5",
                                               "RAYPOST_MAX_MEMORY": "1.5g"}).metrics()
    assert (metrics["raypost_workers"], metrics["raypost_memory_limit_bytes"]) == (3, 3 << 29)


def test_the_workers_follow_the_affinity():
    one = {min(os.sched_getaffinity(0))}
    usage = run("serve", "--help", preexec_fn=lambda: os.sched_setaffinity(0, one)).stdout
    assert re.search(r"--workers .*\(1\)", usage)


@pytest.mark.parametrize("flags", [
    ["--port", "65536"], ["--port", "-1"], ["--port"], ["--workers", "0"], ["--workers", "1.5"],
    ["--max-upload", "5X"], ["--max-upload", "1e3"], ["--time-limit", "nan"], ["--host="],
    ["--allow-origin", "app.example"], ["--allow-origin", "https://app.example/page"],
    ["--allow-origin", "http://a http://b"], ["--allow-anonymous=maybe"], ["--colour"]])
def test_a_bad_flag_is_named(flags):
    result = run("serve", "--port", 0, *flags)
    assert result.returncode == 2 and flags[0].split("=")[0] in result.stderr


def test_a_bad_variable_is_named():
    for name in "RAYPOST_QUEUE", "RAYPOST_KERNEL":
        result = run("serve", "--port", 0, env={name: "many"})
        assert result.returncode == 2 and name in result.stderr


def test_every_flag_has_its_variable():
    flags = re.findall(r"^  --([a-z-]+)", run("serve", "--help").stdout, re.MULTILINE)
    for flag in set(flags) - {"host"}:  # any text may be a host's name
        name = "RAYPOST_" + flag.upper().replace("-", "_")
        result = run("serve", "--port", 0, env={name: "/no/such/value"})
        assert result.returncode == 2 and "/no/such/value" in result.stderr, name


def test_a_port_in_use_is_explained(server):
    result = run("serve", "--port", server.port)
    assert result.returncode == 1 and "--port" in result.stderr


def test_health_names_the_version_and_the_kernel(start_server):
    health = start_server(env={"RAYPOST_KERNEL": "baseline"}).get("/healthz").json()
    assert health["kernel"] == "baseline" and health["version"] in run("--version").stdout


def test_the_manual_has_every_flag():
    manual = (ROOT / "api/http.md").read_text()
    flags = re.findall(r"^  (--[a-z-]+)", run("serve", "--help").stdout, re.MULTILINE)
    assert len(flags) > 20 and [flag for flag in flags if f"`{flag}`" not in manual] == []


@pytest.mark.skipif(SANITIZED, reason="sanitizers take the place of fortify")
def test_the_binary_is_hardened():
    elf = subprocess.check_output(["readelf", "-W", "--segments", "-d", "--dyn-syms", BINARY],
                                  text=True, env={**os.environ, "LC_ALL": "C"})
    assert re.search(r"FLAGS_1.* NOW PIE", elf) and "GNU_RELRO" in elf
    assert re.search(r"GNU_STACK.* RW ", elf)
    assert "__stack_chk_fail" in elf and "printf_chk" in elf
