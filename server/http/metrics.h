/* Counters for Prometheus. Any thread may add to them. */
#pragma once

#include <stdio.h>

#include "base/job.h"

enum { STATUS_LIMIT = 600, DURATION_BUCKETS = 14 };

extern const char *const PHASE_NAMES[PHASE_COUNT];

/* What a request cost. */
typedef struct {
    double queued, seconds[PHASE_COUNT];
    size_t rays;
} Cost;

typedef struct {
    atomic_size_t requests[STATUS_LIMIT];
    atomic_size_t durations[DURATION_BUCKETS], duration_microseconds; /* of jobs */
    atomic_size_t queue_microseconds, phase_microseconds[PHASE_COUNT];
    atomic_size_t rays;
} Metrics;

void metrics_count_job(Metrics *metrics, const Cost *cost, double seconds);

typedef struct Service Service;
void metrics_write(FILE *out, Service *service);
