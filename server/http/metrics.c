#include "http/metrics.h"

#include <fcntl.h>
#include <unistd.h>

#include "http/service.h"
#include "machine.h"

const char *const PHASE_NAMES[PHASE_COUNT] = {"parse", "build", "render"};

static const double BOUNDS[DURATION_BUCKETS - 1] = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5,
                                                    1,     2.5,  5,     10,   30,  60};

static size_t microseconds(double seconds) {
    return (size_t)llround(seconds * 1e6);
}

void metrics_count_job(Metrics *metrics, const Cost *cost, double seconds) {
    size_t bucket = 0;
    while (bucket < COUNT_OF(BOUNDS) && seconds > BOUNDS[bucket])
        bucket++;
    metrics->durations[bucket]++;
    metrics->duration_microseconds += microseconds(seconds);
    metrics->queue_microseconds += microseconds(cost->queued);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        metrics->phase_microseconds[phase] += microseconds(cost->seconds[phase]);
    metrics->rays += cost->rays;
}

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP raypost_%s %s\n# TYPE raypost_%s %s\n", name, help, name, type);
}

static void write_one(FILE *out, const char *name, const char *type, const char *help,
                      size_t value) {
    describe(out, name, type, help);
    fprintf(out, "raypost_%s %zu\n", name, value);
}

static void write_requests(FILE *out, Metrics *metrics) {
    describe(out, "requests_total", "counter", "Requests by status; 499 means the client left.");
    for (int status = 0; status < STATUS_LIMIT; status++)
        if (metrics->requests[status] || status == 200 || status == 503)
            fprintf(out, "raypost_requests_total{status=\"%d\"} %zu\n", status,
                    (size_t)metrics->requests[status]);
}

static void write_times(FILE *out, Metrics *metrics) {
    describe(out, "job_duration_seconds", "histogram", "From a job's headers to its result.");
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(BOUNDS); i++)
        fprintf(out, "raypost_job_duration_seconds_bucket{le=\"%g\"} %zu\n", BOUNDS[i],
                count += metrics->durations[i]);
    count += metrics->durations[COUNT_OF(BOUNDS)];
    fprintf(out,
            "raypost_job_duration_seconds_bucket{le=\"+Inf\"} %zu\n"
            "raypost_job_duration_seconds_sum %.6f\nraypost_job_duration_seconds_count %zu\n",
            count, (double)metrics->duration_microseconds / 1e6, count);

    describe(out, "phase_seconds_total", "counter", "Time that jobs spent in each phase.");
    fprintf(out, "raypost_phase_seconds_total{phase=\"queued\"} %.6f\n",
            (double)metrics->queue_microseconds / 1e6);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(out, "raypost_phase_seconds_total{phase=\"%s\"} %.6f\n", PHASE_NAMES[phase],
                (double)metrics->phase_microseconds[phase] / 1e6);
}

static size_t resident_bytes(Service *service) {
    int statm = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    size_t own = process_memory(statm).resident;
    close(statm);
    return own + service->body_share.resident + body_cache_idle_bytes(&service->body_share.cache) +
           service->workers.resident;
}

void metrics_write(FILE *out, Service *service) {
    describe(out, "build_info", "gauge", "The version, and the kernel in use.");
    fprintf(out, "raypost_build_info{version=\"%s\",kernel=\"%s\"} 1\n", RAYPOST_VERSION,
            kernel_name(service->workers.setup.kernel));
    write_requests(out, &service->metrics);
    write_times(out, &service->metrics);
    AdmissionCounts jobs = admission_counts(&service->admission);
    write_one(out, "rays_total", "counter", "Rays traced.", service->metrics.rays);
    write_one(out, "jobs_running", "gauge", "Jobs at work.", jobs.running);
    write_one(out, "queue_length", "gauge", "Jobs waiting for a turn.", jobs.waiting);
    write_one(out, "job_pauses_total", "counter", "Pauses to wait for a longer tier.", jobs.pauses);
    write_one(out, "connections", "gauge", "Open connections.",
              connections_count(&service->connections).open);
    write_one(out, "workers", "gauge", "The value of --workers.", service->settings.workers);
    write_one(out, "memory_used_bytes", "gauge", "Memory that requests hold.",
              service->budget.used);
    write_one(out, "memory_limit_bytes", "gauge", "The value of --max-memory.",
              service->settings.max_memory);
    write_one(out, "memory_resident_bytes", "gauge", "What the server and its workers really hold.",
              resident_bytes(service));
}
