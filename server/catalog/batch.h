/* Doing a step for each input. Several runners take inputs in turn, so that one's serial parts
 * overlap with another's. Each has a worker, and those left at the end take the others' CPUs. */
#pragma once

#include "catalog/catalog.h"

typedef struct {
    /* Called on any thread, and once more, alone, if others held the memory. */
    void (*attempt)(void *context, DiskView *view);
    /* Called for one input at a time, with the job as it has ended. It may be NULL. */
    void (*conclude)(void *context, DiskView *view);
    void *context;
} Step;

typedef struct Runner Runner;

typedef struct {
    Catalog *catalog;
    Step step;
    Runner *runners;
    size_t runner_count;
    bool *concluded;
    bool crowded; /* there are several runners, and so several claims on the memory */
    atomic_size_t next, done;
    pthread_mutex_t jobs_lock, conclusion_lock;
} Batch;

bool batch_begin(Batch *batch, Catalog *catalog, Step step);

/* Passes over the inputs that are unchanged. It ends early if the arena fails. */
bool batch_run(Batch *batch);

/* The finished shares of the inputs under way, for any thread. */
double batch_under_way(Batch *batch);
