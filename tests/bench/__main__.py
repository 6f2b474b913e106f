"""Runs the benchmarks and prints their tables. Start it with `make bench`."""
import argparse
import os
import re
import time
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

PARTS = ["embree"]


@dataclass
class Bench:
    """What every part is told."""
    quick: bool
    only: str
    scenes: Path
    models: Path
    build: Path = Path(os.environ["RAYPOST"]).parent

    def wants(self, case):
        return re.search(self.only, case)

    def folder(self, *names):
        """For inputs and pictures, which stay there to be looked at and profiled."""
        path = self.build.joinpath("bench", *(re.sub(r"\W+", "-", name) for name in names))
        path.mkdir(parents=True, exist_ok=True)
        return path


def main():
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="small cases, one run each")
    parser.add_argument("--only", default="", help="the cases whose name matches this pattern")
    parser.add_argument("--scenes", type=Path, help="a folder of further NFF scenes")
    parser.add_argument("--models", type=Path, help="a folder of further OBJ and STL models")
    args = parser.parse_args()
    bench = Bench(args.quick, args.only, args.scenes, args.models)
    for part in args.parts:
        start = time.monotonic()
        text = "\n\n".join(import_module(f"bench.{part}").run(bench))
        print(f"## {part} ({time.monotonic() - start:.0f} s)\n\n{text}\n", flush=True)


main()
