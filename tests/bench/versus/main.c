/* Builds and traces one mesh with raypost's kernel or with Embree. */
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "contest.h"

static const char USAGE[] = "usage: raypost|embree MESH RUNS SIDExDEPTH[d]...";
static const double SECONDS_A_RUN = 0.06; /* that a timer may spend, on average */

bool timer_wants_run(const Timer *timer, const Contest *contest) {
    return timer->runs < contest->runs &&
           (timer->runs < 2 || timer->spent < SECONDS_A_RUN * contest->runs);
}

void timer_start(Timer *timer) {
    timer->start = clock_seconds();
}

void timer_stop(Timer *timer) {
    double seconds = clock_seconds() - timer->start;
    timer->best = timer->runs++ ? fmin(timer->best, seconds) : seconds;
    timer->spent += seconds;
}

void require_success(Job *job) {
    if (!job_continues(job))
        errx(1, "%s", job->problem.detail);
}

void trace_and_report(const Contest *contest, const Tracer *tracer, Picture picture,
                      const char *name, const char *settings, double build_seconds) {
    Timer timer = {0};
    Tally tally = {0};
    while (timer_wants_run(&timer, contest)) {
        timer_start(&timer);
        tally = trace_picture(contest->job, tracer, &contest->subject, picture);
        timer_stop(&timer);
    }
    require_success(contest->job);
    printf("{\"tracer\": \"%s\", \"side\": %u, \"depth\": %u, \"diffuse\": %d, "
           "\"build\": %.6f, \"trace\": %.6f, "
           "\"rays\": %zu, \"hits\": %zu, \"lit\": %zu, \"settings\": \"%s\"}\n",
           name, picture.side, picture.depth, picture.diffuse, build_seconds, timer.best,
           tally.rays, tally.hits, tally.lit, settings);
}

/* One spare item follows, since Embree reads a vertex as four floats. */
static void *read_items(Job *job, FILE *file, size_t count, size_t size) {
    void *items = job_calloc(job, count + 1, size);
    require_success(job);
    if (fread(items, size, count, file) != count)
        errx(1, "the mesh is cut short");
    return items;
}

/* The file holds two counts, then positions, triangles and face normals, all in 32-bit words. */
static Subject read_subject(Job *job, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    const uint32_t *counts = read_items(job, file, 2, sizeof *counts);
    Mesh mesh = {
        .position_count = counts[0], .triangle_count = counts[1], .bounds = bounds_empty()};
    mesh.positions = read_items(job, file, mesh.position_count, sizeof(Float3));
    mesh.triangles = read_items(job, file, mesh.triangle_count, sizeof(Corners));
    Float3 *normals = read_items(job, file, mesh.triangle_count, sizeof(Float3));
    fclose(file);
    for (uint32_t i = 0; i < mesh.position_count; i++)
        mesh.bounds = bounds_with(mesh.bounds, vec3_from_floats(mesh.positions[i].at));
    return (Subject){mesh, normals};
}

int main(int argc, char **argv) {
    cpu_set_t cpus;
    if (argc < 5 || sched_getaffinity(0, sizeof cpus, &cpus))
        errx(2, "%s", USAGE);
    Budget budget = {.limit = SIZE_MAX / 2};
    Job job;
    Pool *pool = pool_start((size_t)CPU_COUNT(&cpus));
    job_begin(&job, &budget, pool, DEFAULT_LIMITS);
    size_t count = (size_t)argc - 4;
    Picture *pictures = job_alloc(&job, count, sizeof *pictures);
    require_success(&job);
    for (size_t i = 0; i < count; i++) {
        if (sscanf(argv[4 + i], "%ux%u", &pictures[i].side, &pictures[i].depth) != 2)
            errx(2, "%s", USAGE);
        pictures[i].diffuse = strchr(argv[4 + i], 'd') != NULL;
    }
    Contest contest = {&job, read_subject(&job, argv[2]), pictures, count, atoi(argv[3])};
    if (strcmp(argv[1], "embree") == 0)
        run_embree(&contest);
    else
        run_raypost(&contest);
    job_end(&job);
    pool_stop(pool);
    return 0;
}
