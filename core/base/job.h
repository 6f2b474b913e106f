/* The one context of a request: its memory, limits, diagnostics, progress and cancellation.
 *
 * A function that takes a Job and returns false or NULL has recorded why in the job. Callers just
 * pass the failure up: job_end releases whatever was allocated. Every function here may be called
 * from any thread. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/problem.h"

enum { MAX_WARNINGS_KEPT = 100 };

typedef struct Block Block;
typedef struct Pool Pool;

/* Memory that all jobs share. */
typedef struct Budget Budget;
struct Budget {
    size_t limit;
    size_t reserve; /* the part of the limit that jobs don't get */
    atomic_size_t used;
    /* If set, this is called after `used` changes and before the memory is taken, so that the
     * budget can draw on a larger one. */
    void (*on_change)(Budget *budget);
};

typedef struct {
    size_t max_unpacked, max_files;
    size_t max_side, max_texture_side;
    size_t max_primitives, max_lights;
} Limits;

#define DEFAULT_LIMITS                                                                             \
    ((Limits){.max_unpacked = (size_t)1 << 30,                                                     \
              .max_files = 32768,                                                                  \
              .max_side = 8192,                                                                    \
              .max_texture_side = 16384,                                                           \
              .max_primitives = 20000000,                                                          \
              .max_lights = 256})

typedef enum { PHASE_PARSE, PHASE_BUILD, PHASE_RENDER, PHASE_COUNT } Phase;

typedef struct {
    _Atomic Phase phase;
    atomic_size_t done, total; /* steps of this phase; total is 0 while unknown */
    atomic_size_t rays;
    double seconds[PHASE_COUNT];   /* to be read once the work has returned */
    _Atomic double seconds_paused; /* added up by whoever stops the job's process */
} Progress;

typedef struct {
    Place place;
    const char *text;
} Warning;

typedef struct Job Job;

/* Returns a library's table of functions (see libraries/library.h), or fails the job. */
typedef const void *LibraryLoader(Job *job, const char *name);

struct Job {
    Budget *budget;
    Pool *pool; /* NULL keeps all work on the calling thread */
    Limits limits;
    LibraryLoader *load_library; /* the front end sets it, for a job that reads files */

    /* Every checkpoint reads this, so it is kept far from anything that is often written. */
    atomic_bool failed;
    /* When not 0, the allocation or checkpoint with this number fails, so tests can try each. */
    size_t failing_allocation, failing_checkpoint;

    Problem problem; /* the first failure */
    Warning warnings[MAX_WARNINGS_KEPT];
    size_t warning_count; /* all of them, kept or not */

    Progress progress;
    atomic_size_t allocations, checkpoints;

    pthread_mutex_t lock;
    Block *blocks;
    atomic_size_t bytes_held;
};

void job_begin(Job *job, Budget *budget, Pool *pool, Limits limits);

/* Releases all the job's memory, results and warnings included. */
void job_end(Job *job);

/* Records a failure, unless there is one already, and returns false. Another thread cancels a job
 * by failing it. The text should say what to change. */
bool job_fail(Job *job, Fault fault, Place place, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));

/* The same with FAULT_LIMIT or FAULT_MEMORY, for one of the job's limits. End the text with what to
 * change in the input: a front end adds ", or raise" and its name for the limit. */
bool job_fail_limit(Job *job, Limit limit, Place place, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));

/* The same for a problem with further fields. */
bool job_fail_with(Job *job, const Problem *problem) __attribute__((cold));

/* Returns false only if there was no memory to keep the warning. */
bool job_warn(Job *job, Place place, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

static inline size_t job_warnings_kept(const Job *job) {
    return job->warning_count < MAX_WARNINGS_KEPT ? job->warning_count : MAX_WARNINGS_KEPT;
}

/* A checkpoint: false once the job has failed or was cancelled. Loops over the input pass one at
 * least every few milliseconds. */
static inline bool job_continues(Job *job) {
    if (job->failing_checkpoint && ++job->checkpoints == job->failing_checkpoint)
        return job_fail(job, FAULT_CANCELLED, NOWHERE, "the request was cancelled");
    return !atomic_load_explicit(&job->failed, memory_order_acquire);
}

/* Seconds on a clock that never jumps. */
double clock_seconds(void);

/* The same on a clock that stands still during the job's pauses. */
static inline double job_clock(const Job *job) {
    return clock_seconds() - job->progress.seconds_paused;
}
