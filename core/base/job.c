#include "base/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

void job_begin(Job *job, Budget *budget, Pool *pool, Limits limits) {
    *job = (Job){.budget = budget, .pool = pool, .limits = limits};
    pthread_mutex_init(&job->lock, NULL);
}

void job_end(Job *job) {
    job_free_all(job);
    pthread_mutex_destroy(&job->lock);
}

bool job_fail_with(Job *job, const Problem *problem) {
    pthread_mutex_lock(&job->lock);
    if (!job->failed) {
        job->problem = *problem;
        job->failed = true;
    }
    pthread_mutex_unlock(&job->lock);
    return false;
}

bool job_fail(Job *job, Fault fault, Place place, const char *format, ...) {
    Problem problem;
    va_list arguments;
    va_start(arguments, format);
    problem_vformat(&problem, fault, place, format, arguments);
    va_end(arguments);
    return job_fail_with(job, &problem);
}

bool job_fail_limit(Job *job, Limit limit, Place place, const char *format, ...) {
    const Limits *limits = &job->limits;
    const size_t values[] = {
        [LIMIT_MEMORY] = job->budget->limit,
        [LIMIT_UNPACKED] = limits->max_unpacked,
        [LIMIT_FILES] = limits->max_files,
        [LIMIT_SIDE] = limits->max_side,
        [LIMIT_TEXTURE_SIDE] = limits->max_texture_side,
        [LIMIT_PRIMITIVES] = limits->max_primitives,
        [LIMIT_LIGHTS] = limits->max_lights,
    };
    Problem problem;
    va_list arguments;
    va_start(arguments, format);
    problem_vformat(&problem, limit == LIMIT_MEMORY ? FAULT_MEMORY : FAULT_LIMIT, place, format,
                    arguments);
    va_end(arguments);
    problem.limit = limit;
    problem.limit_value = values[limit];
    return job_fail_with(job, &problem);
}

static const char *copy_of(Job *job, const char *text) {
    return job_string(job, (Bytes){text, strlen(text)});
}

bool job_warn(Job *job, Place place, const char *format, ...) {
    pthread_mutex_lock(&job->lock);
    size_t index = job->warning_count++;
    pthread_mutex_unlock(&job->lock);
    if (index >= MAX_WARNINGS_KEPT)
        return true;

    char text[MAX_DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    const char *kept = copy_of(job, text);
    const char *file = place.file ? copy_of(job, place.file) : NULL;
    job->warnings[index] = (Warning){{file, place.line}, kept ? kept : ""};
    return kept && (file || !place.file);
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
