"""Runs the benchmarks and prints their tables. Start it with `make bench`."""
import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from bench.measure import CPUS, Failure
from support import BINARY, Server

PARTS = ["race", "embree", "thumbnails", "photo", "scaling", "kernels", "growth", "formats",
         "views", "fairness", "overhead", "catalog", "survey"]
README = Path(__file__).with_name("README.md")


@dataclass
class Bench:
    """What every part is told. A part's `run` takes one, and yields blocks of Markdown."""
    quick: bool
    only: str
    scenes: Path
    models: Path
    build: Path = BINARY.parent

    def wants(self, case):
        return re.search(self.only, case)

    def chosen(self, cases):
        return [(name, case) for name, case in cases.items() if self.wants(name)]

    def runs(self, usual):
        return 1 if self.quick else usual

    def folder(self, *names):
        """For inputs and pictures, which stay there to be looked at and profiled."""
        path = self.build.joinpath("bench", *(re.sub(r"\W+", "-", name) for name in names))
        path.mkdir(parents=True, exist_ok=True)
        return path


def machine():
    def field(path, pattern):
        found = re.search(pattern, Path(path).read_text())
        return found[1] if found else "unknown"

    cpu = field("/proc/cpuinfo", r"model name\s*: (.*)")
    family = field("/proc/cpuinfo", r"cpu family\s*: (.*)")
    memory = int(field("/proc/meminfo", r"MemTotal:\s*(\d+)")) / 2**20
    system = field("/etc/os-release", r'PRETTY_NAME="(.*)"')
    with Server() as server:
        kernel = server.get("/healthz").json()["kernel"]
    packages = subprocess.run(["dpkg-query", "-Wf", "${Package} ${source:Upstream-Version}, ",
                               "gcc-12", "povray", "tachyon-bin-nox", "f3d"],
                              capture_output=True, text=True).stdout.rstrip(", ")
    return (f"{len(CPUS)} CPUs of {cpu} (family {family}) with {memory:.0f} GiB, on the {kernel} "
            f"kernel. {system}, with {packages}. The load average was {os.getloadavg()[0]:.1f} "
            "at the start.")


def record(name, text):
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
    before, rest = README.read_text().split(start)
    README.write_text(f"{before}{start}\n{text}\n\n{end}{rest.split(end)[1]}")


def folder(text):
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def arguments():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="small cases, one run each")
    parser.add_argument("--only", default="", help="the cases whose name matches this pattern")
    parser.add_argument("--scenes", type=folder, help="a folder of further NFF scenes")
    parser.add_argument("--models", type=folder, help="a folder of further glTF, OBJ or STL files")
    parser.add_argument("--record", action="store_true", help="also rewrite README.md's figures")
    args = parser.parse_args()
    if set(args.parts) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if args.record and (args.quick or args.only):
        parser.error("only whole parts, at full size, are recorded")
    return args


def main():
    args, failed = arguments(), []
    bench = Bench(args.quick, args.only, args.scenes, args.models)
    for part in ["machine", *args.parts]:
        start = time.monotonic()
        try:
            blocks = [machine()] if part == "machine" else import_module(f"bench.{part}").run(bench)
            text = "\n\n".join(blocks)
        except Failure as failure:
            print(f"{part}: {failure}", file=sys.stderr)
            failed.append(part)
            continue
        print(f"## {part} ({time.monotonic() - start:.0f} s)\n\n{text}\n", flush=True)
        if args.record:
            record(part, text)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


main()
