"""The shipped HAProxy configuration in front of three replicas, all on loopback."""
import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import yaml

from support import ROOT, Client, Server, wait_until

TOKEN = "a-token-for-tests"
AUTHORIZED = {"Authorization": f"Bearer {TOKEN}"}
COMPOSE = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())


def reserve_port():
    """A bound socket. No one else is given its port, but a server may listen on it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder


class Cluster(Client):
    """A client of the proxy. The replicas have the environment that compose.yaml gives them."""

    def __init__(self, *flags):
        self.flags = flags
        with contextlib.ExitStack() as self.stack:
            self.log_file = self.stack.enter_context(tempfile.NamedTemporaryFile("ab"))
            self.ports = [self.stack.enter_context(reserve_port()).getsockname()[1]
                          for _ in range(3)]
            self.replicas = [self.start_replica(port) for port in self.ports]
            self.start_proxy()
            self.stack = self.stack.pop_all()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        print(self.proxy_log()[-4000:])  # shown when a test fails
        for replica in self.replicas:
            replica.process.kill()  # spares the drain delay
            replica.process.wait()
        self.stack.close()

    def start_replica(self, port):
        env = {**COMPOSE["x-replica"]["environment"], "RAYPOST_TOKEN": TOKEN}
        return self.stack.enter_context(
            Server("--port", port, "--workers", 1, *self.flags, env=env))

    def start_proxy(self):
        program = shutil.which("haproxy", path=os.environ["PATH"] + ":/usr/sbin")
        env = {f"REPLICA_{i + 1}": f"127.0.0.1:{port}" for i, port in enumerate(self.ports)}
        with socket.create_server(("127.0.0.1", 0)) as listener:
            super().__init__(listener.getsockname()[1])
            proxy = subprocess.Popen([program, "-db", "-f", ROOT / "docker/haproxy.cfg"],
                                     env={**env, "LISTEN": f"fd@{listener.fileno()}"},
                                     pass_fds=[listener.fileno()],
                                     stdout=self.log_file, stderr=subprocess.STDOUT)
        self.stack.enter_context(proxy)
        self.stack.callback(proxy.kill)
        assert self.get("/readyz").status == 200

    def proxy_log(self):
        return Path(self.log_file.name).read_text()

    def restart(self, index):
        """Stops a replica as Compose does, and waits until its successor has been given work."""
        assert self.replicas[index].stop() == 0
        successor = self.replicas[index] = self.start_replica(self.ports[index])
        wait_until(lambda: renders(successor))

    def curl(self, *arguments, query=""):
        return subprocess.Popen(["curl", "--silent", "--show-error", "--noproxy", "*",
                                 "--max-time", "120", "--oauth2-bearer", TOKEN, *arguments,
                                 f"{self.url}/v1/render?{query}"], stdout=subprocess.PIPE)


def renders(replica):
    """The status of each render that a replica has logged."""
    return [line["status"] for line in replica.log() if line.get("path") == "/v1/render"]
