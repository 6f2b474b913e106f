"""Running the binary under test."""
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from .client import Client

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("RAYPOST", ROOT / "build/raypost")).resolve()


def environment(extra):
    """Ours without the user's own settings, which would change what the tests see."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("RAYPOST_", "GITHUB_ACTIONS")) or name == "RAYPOST_KERNEL"}
    return {**kept, **(extra or {})}


def run(*arguments, env=None, **options):
    """Runs a command to its end, and captures its output as text."""
    options = {"capture_output": True, "text": True, "timeout": 120, **options}
    return subprocess.run([BINARY, *map(str, arguments)], env=environment(env), **options)


def wait_until(condition, seconds=60):
    """The first true result of the condition."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


class Server(Client):
    """`raypost serve` on a free port. Leaving its `with` block checks that it stops cleanly."""

    def __init__(self, *flags, env=None, binary=BINARY, **options):
        self.log_file = tempfile.NamedTemporaryFile("ab")
        self.process = subprocess.Popen([binary, "serve", "--port", "0", *map(str, flags)],
                                        env=environment(env), text=True,
                                        stdout=subprocess.PIPE, stderr=self.log_file, **options)
        self.greeting = greeting = self.process.stdout.readline()
        assert "http://" in greeting, self.log_text()
        super().__init__(int(greeting.rsplit(":", 1)[1]))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.log_file, self.process:
            if self.process.returncode is None:  # else the test has seen to its end
                assert self.stop() == 0, self.complaints()
            assert "Sanitizer" not in self.complaints(), self.complaints()

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(90)
        finally:
            self.process.kill()

    def log_text(self):
        return Path(self.log_file.name).read_text()

    def complaints(self):
        """What the server wrote besides its log, such as a sanitizer's report."""
        return "\n".join(line for line in self.log_text().split("\n") if not line.startswith("{"))

    def log(self):
        return [json.loads(line) for line in self.log_text().split("\n")[:-1]]
