"""Two workers against one."""
from bench import meshes, samples
from bench.measure import CPUS, confined_to, time_request, time_stream
from bench.report import ms, table, times
from support import Server

AT_ONCE = 8


def cases(bench):
    """Each is some work, and the number of times to request it."""
    share = 10 if bench.quick else 1
    mirrors = samples.scene(samples.spheres(100), samples.MIRROR)
    return {
        "a large render": lambda: (mirrors.having(size=round(2048 / share ** 0.5)), 1),
        "a large OBJ": lambda: (samples.model(meshes.blob, 10**6 // share), 1),
        "small scenes": lambda: (mirrors.having(size=64), 1000 // share),
        "small thumbnails": lambda: (samples.model(meshes.blob, 2000).having(size=128),
                                     400 // share),
    }


def time_workers(workers, work, requests, folder):
    """The seconds, and the share of the CPUs that curl took. The client is held to the server's
    CPUs, or it would have a spare one only beside the single worker."""
    with confined_to(CPUS[:workers]), Server("--workers", workers) as server:
        if requests == 1:
            return time_request(server, work, 2)[0], 0
        cost, _ = time_stream(server, work, folder, requests, AT_ONCE)
        return cost.seconds, cost.cpu_seconds / cost.seconds / workers


def run(bench):
    if len(CPUS) < 2:
        yield "This needs two CPUs."
        return
    rows = []
    for name, make in bench.chosen(cases(bench)):
        (work, requests), folder = make(), bench.folder("scaling", name)
        rounds = [[time_workers(workers, work, requests, folder) for workers in (1, 2)]
                  for _ in range(bench.runs(3))]
        (one, _), (two, curl_share) = map(min, zip(*rounds))
        rows.append([name, requests, ms(one), ms(two), times(one / two),
                     f"{curl_share:.0%}" if curl_share else ""])
    yield table(["Work:", "Requests", "One worker ms", "Two workers ms", "Gain",
                 "curl's share of the CPUs"], rows)
