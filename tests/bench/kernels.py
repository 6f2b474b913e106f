"""The narrower kernels against the widest that this CPU runs."""
import contextlib
from statistics import geometric_mean

from bench import dialects, meshes, race, samples
from bench.measure import Work, time_request
from bench.report import ms, table, times
from support import Server, run as run_raypost

KERNELS = ["avx512", "avx2", "neon", "baseline"]


def cases(bench):
    def raced(make):
        return lambda: Work(dialects.raypost_files(make(), race.SIDE), {"samples": 1})

    return {**{name: raced(make) for name, make in race.scenes(bench).items()},
            "thumbnail 2k": lambda: samples.model(meshes.blob, 2000),
            "textured thumbnail 20k": lambda: samples.textured_model(20_000, 1024)}


def usable_kernels():
    return [name for name in KERNELS
            if run_raypost("--version", env={"RAYPOST_KERNEL": name}).returncode == 0]


def run(bench):
    kernels, rows, ratios = usable_kernels(), [], []
    with contextlib.ExitStack() as stack:
        servers = [stack.enter_context(Server(env={"RAYPOST_KERNEL": name})) for name in kernels]
        for name, make in bench.chosen(cases(bench)):
            work = make()
            best, *others = (time_request(server, work, bench.runs(4))[0] for server in servers)
            ratios.append([seconds / best for seconds in others])
            rows.append([name, ms(best), *map(times, ratios[-1])])
    rows.append(["**Geometric mean**", "", *(times(geometric_mean(r)) for r in zip(*ratios))])
    yield table(["Request:", f"{kernels[0]} ms", *kernels[1:]], rows)
