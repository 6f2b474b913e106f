/* The thread pool. All it offers is a parallel for, to one job at a time. */
#pragma once

#include "base/job.h"

/* `worker` is below job_workers and differs among the tasks of one loop that run together, so it
 * can pick scratch memory. A task never waits, lasts a few milliseconds at most, starts no loop of
 * its own, and reports trouble by failing the job. */
typedef void Task(void *context, size_t index, size_t worker);

/* A pool in which this many threads, the caller's among them, share a loop. NULL on failure. */
Pool *pool_start(size_t threads);

/* The same, but only `*share` of them work at a time. Anyone may change that at any moment. Threads
 * start as the share first allows, and the pool does without those that can't. */
Pool *pool_start_shared(size_t threads, const atomic_size_t *share);

void pool_stop(Pool *pool);

size_t job_workers(const Job *job);

/* Runs the task for each index below `count`, starting them in order, and returns when all have
 * ended. If the job fails, the rest are skipped and the result is false. */
bool job_parallel(Job *job, size_t count, Task *task, void *context);

typedef void RangeTask(void *context, size_t begin, size_t end);

/* The same over `count` items, cut into runs of `run`. */
bool job_parallel_ranges(Job *job, size_t count, size_t run, RangeTask *task, void *context);
