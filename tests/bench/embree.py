"""Build plus trace against Embree, through the programs in versus/."""
import json
import subprocess
from itertools import product

from bench import meshes
from bench.measure import Failure
from bench.report import count, ms, summary, table, times

# By the surfaces along a path, and whether they are diffuse.
EFFECTS = {(1, False): "shadows", (5, False): "reflections", (5, True): "diffuse"}
COUNT_TOLERANCE = 0.002


def measure(program, tracer, mesh, runs, pictures):
    command = [program, tracer, mesh, str(runs),
               *(f"{side}x{depth}{'d' * diffuse}" for side, (depth, diffuse) in pictures)]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [json.loads(line) for line in lines]


def picture_of(result):
    return result["side"], (result["depth"], result["diffuse"])


def total(result):
    return result["build"] + result["trace"]


def disagreement(ours, theirs):
    return max(abs(theirs[key] / ours[key] - 1) for key in ("rays", "hits", "lit"))


def cases(bench):
    """Yields each case's name, raypost's result, and Embree's for every version and quality."""
    programs = sorted((bench.build / "tests/bench/versus").glob("embree[34]"))
    runs, sides = bench.runs(5), [512] if bench.quick else [512, 1024]
    sizes = [10**4, 10**5] if bench.quick else [10**4, 10**5, 10**6]
    for kind, size in product([meshes.blob, meshes.knot, meshes.heap], sizes):
        stem = f"{kind.__name__} {count(size)}"
        names = {picture: f"{stem} {picture[0]} {EFFECTS[picture[1]]}"
                 for picture in product(sides, EFFECTS)}
        pictures = [picture for picture, name in names.items() if bench.wants(name)]
        if not pictures:
            continue
        mesh = bench.folder("embree") / f"{stem.replace(' ', '-')}.mesh"
        mesh.write_bytes(kind(size).words())
        ours = measure(programs[0], "raypost", mesh, runs, pictures)
        theirs = [result for program in programs
                  for result in measure(program, "embree", mesh, runs, pictures)]
        for picture, result in zip(pictures, ours):
            yield names[picture], result, [r for r in theirs if picture_of(r) == picture]


def run(bench):
    rows, leads, trace_leads, apart = [], {}, {}, 0
    for name, ours, theirs in cases(bench):
        best = min(theirs, key=total)
        apart = max(apart, *(disagreement(ours, result) for result in theirs))
        if apart > COUNT_TOLERANCE:
            raise Failure(f"{name}: the tracers disagree: {ours} against {theirs}")
        for version in sorted({result["tracer"] for result in theirs}):
            least = min(total(result) for result in theirs if result["tracer"] == version)
            leads.setdefault(version, {})[name] = least / total(ours)
        leads.setdefault("the faster Embree in each case", {})[name] = total(best) / total(ours)
        trace_leads[name] = min(result["trace"] for result in theirs) / ours["trace"]
        rows.append([name, f"{ours['rays'] / 1e6:.2f}", ms(ours["build"]), ms(ours["trace"]),
                     ms(best["build"]), ms(best["trace"]),
                     f"{best['tracer'].split()[1]} {best['settings']}",
                     times(total(best) / total(ours)), times(trace_leads[name])])
    if not rows:
        return
    yield table(["Case:", "Mrays", "raypost build", "trace", "Embree build", "trace",
                 "Embree's best:", "Lead", "Trace alone"], rows)
    yield "\n".join([
        *(f"- Build plus trace against {peer}: {summary(lead)}." for peer, lead in leads.items()),
        f"- Trace alone, against Embree's best tree at any build cost: {summary(trace_leads)}.",
        f"- Counts of rays, hits and lit points differ by at most {apart:.3%}."])
