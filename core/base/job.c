#include "base/job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

void job_begin(Job *job, Budget *budget, Pool *pool, Limits limits) {
    *job = (Job){.budget = budget, .pool = pool, .limits = limits};
    pthread_mutex_init(&job->lock, NULL);
    pthread_cond_init(&job->resumed, NULL);
}

void job_end(Job *job) {
    job_free_all(job);
    pthread_cond_destroy(&job->resumed);
    pthread_mutex_destroy(&job->lock);
}

bool job_fail(Job *job, Fault fault, Place place, const char *format, ...) {
    pthread_mutex_lock(&job->lock);
    if (!job->failed) {
        Problem *problem = &job->problem;
        problem->fault = fault;
        problem->line = place.line;
        snprintf(problem->file, sizeof problem->file, "%s", place.file ? place.file : "");
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
        va_end(arguments);
        job->failed = true;
        job->paused = false;
        pthread_cond_signal(&job->resumed);
    }
    pthread_mutex_unlock(&job->lock);
    return false;
}

void job_set_paused(Job *job, bool paused) {
    pthread_mutex_lock(&job->lock);
    job->paused = paused && !job->failed;
    pthread_cond_signal(&job->resumed);
    pthread_mutex_unlock(&job->lock);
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
