"""The whole HTTP request against POV-Ray and Tachyon."""
import gzip
from dataclasses import replace
from functools import partial

import numpy as np

from bench import dialects, stages
from bench.measure import CPUS, Work, time_command, time_request
from bench.report import ms, summary, table, times
from bench.stage import read_nff
from support import Server, pixels

SIDE = 1024

# Of 513 x 513 eye rays, this many hit something in each of the Standard Procedural Databases at
# its default size, as Eric Haines published with them.
PUBLISHED_HITS = {"balls": 263169, "gears": 245086, "mount": 173125, "rings": 263169,
                  "teapot": 161120, "tetra": 49788, "tree": 169836}


def read_file(path):
    data = path.read_bytes()
    return read_nff((gzip.decompress(data) if path.suffix == ".gz" else data).decode())


def scenes(bench):
    paths = sorted(bench.scenes.rglob("*.nff*")) if bench.scenes else []
    return {**stages.SMALL, **({} if bench.quick else stages.LARGE),
            **{path.name.split(".nff")[0]: partial(read_file, path) for path in paths}}


def time_peers(stage, folder, runs):
    """Each one's CPU time over the number of cores, as if it were perfectly parallel."""
    (folder / "scene.pov").write_text(dialects.povray_scene(stage))
    (folder / "scene.dat").write_text(dialects.tachyon_scene(stage, SIDE))
    commands = [f"povray scene.pov +Opovray.png +W{SIDE} +H{SIDE} -A -D -V +WT{len(CPUS)} "
                "File_Gamma=1",
                f"tachyon scene.dat -numthreads {len(CPUS)} -format PNG -o tachyon.png"]
    for old in folder.glob("*.png"):
        old.unlink()
    return [time_command(command.split(), runs, cwd=folder).cpu_seconds / len(CPUS)
            for command in commands]


def eye_ray_hits(server, stage):
    """The rays go through the corners of 512 pixels, and NFF's angle spans their centres, which
    are 511 pixels apart. raypost's spans the outer edges of 513."""
    angle = 2 * np.degrees(np.arctan(np.tan(np.radians(stage.angle) / 2) * 513 / 511))
    reply = server.render(dialects.raypost_files(replace(stage, angle=angle), 513), samples=1,
                          background="transparent")
    return np.count_nonzero(reply.pixels("RGBA")[..., 3])


def distance_from_povray(folder, name):
    one, other = (pixels((folder / f"{stem}.png").read_bytes()) for stem in (name, "povray"))
    return f"{abs(one - other).mean():.1f}"


def run(bench):
    rows, leads, coverage = [], {}, []
    with Server() as server:
        for name, make in bench.chosen(scenes(bench)):
            stage, folder = make(), bench.folder("race", name)
            peers = time_peers(stage, folder, bench.runs(2))
            work = Work(dialects.raypost_files(stage, SIDE), {"samples": 1})
            work.write(folder)
            ours, png = time_request(server, work, bench.runs(5))
            (folder / "raypost.png").write_bytes(png)
            leads[name] = min(peers) / ours
            rows.append([name, *map(ms, [*peers, ours]), times(leads[name]),
                         *(distance_from_povray(folder, each) for each in ("raypost", "tachyon"))])
            if name in PUBLISHED_HITS:
                hits, published = eye_ray_hits(server, stage), PUBLISHED_HITS[name]
                coverage.append([name, published, hits, f"{hits / published - 1:+.3%}"])
    if rows:
        yield table(["Scene:", "POV-Ray ms", "Tachyon ms", "raypost ms", "Lead",
                     "raypost's distance", "Tachyon's distance"], rows)
        yield f"Against the faster peer: {summary(leads)}."
    if coverage:
        yield table(["Eye rays that hit:", "Published", "raypost", "Difference"], coverage)
