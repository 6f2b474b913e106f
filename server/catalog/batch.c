#include "catalog/batch.h"

struct Runner {
    Batch *batch;
    pthread_t thread;
    const Job *job; /* the one under way */
};

double batch_under_way(Batch *batch) {
    static const double STARTS[PHASE_COUNT + 1] = {0, 0.1, 0.2, 1};
    double sum = 0;
    pthread_mutex_lock(&batch->jobs_lock);
    for (size_t i = 0; i < batch->runner_count; i++) {
        const Job *job = batch->runners[i].job;
        if (!job)
            continue;
        Phase phase = job->progress.phase;
        double done = (double)job->progress.done, total = (double)job->progress.total;
        double share = total > 0 ? fmin(done / total, 1) : 0;
        sum += STARTS[phase] + share * (STARTS[phase + 1] - STARTS[phase]);
    }
    pthread_mutex_unlock(&batch->jobs_lock);
    return sum;
}

static void show_job(Runner *runner, const Job *job) {
    pthread_mutex_lock(&runner->batch->jobs_lock);
    runner->job = job;
    pthread_mutex_unlock(&runner->batch->jobs_lock);
}

static void take_input(Runner *runner, size_t index) {
    Batch *batch = runner->batch;
    Job job;
    DiskView view;
    catalog_begin_job(batch->catalog, &batch->catalog->inputs.items[index], &job, &view);
    show_job(runner, &job);
    batch->step.attempt(batch->step.context, &view);
    show_job(runner, NULL);
    if (!batch->crowded || job.problem.fault != FAULT_BUSY) {
        pthread_mutex_lock(&batch->conclusion_lock);
        if (batch->step.conclude)
            batch->step.conclude(batch->step.context, &view);
        pthread_mutex_unlock(&batch->conclusion_lock);
        batch->concluded[index] = true;
        batch->done++;
    }
    job_end(&job);
}

static void *take_inputs(void *argument) {
    Runner *runner = argument;
    Batch *batch = runner->batch;
    const Catalog *catalog = batch->catalog;
    for (size_t i; (i = batch->next++) < catalog->inputs.count && job_continues(catalog->arena);)
        if (!batch->concluded[i])
            take_input(runner, i);
    return NULL;
}

/* The first runner is this thread. If others can't start, it just has more to do. */
static void run_pass(Batch *batch, size_t runners) {
    batch->next = 0;
    batch->crowded = runners > 1;
    size_t started = 1;
    for (Runner *runner = batch->runners + 1; started < runners; runner++, started++)
        if (pthread_create(&runner->thread, NULL, take_inputs, runner) != 0)
            break;
    take_inputs(batch->runners);
    while (--started)
        pthread_join(batch->runners[started].thread, NULL);
}

bool batch_begin(Batch *batch, Catalog *catalog, Step step) {
    size_t count = catalog->inputs.count, most = catalog->front->runners;
    *batch = (Batch){.catalog = catalog,
                     .step = step,
                     .runner_count = count > most ? most : count + !count,
                     .concluded = job_alloc(catalog->arena, count, sizeof(bool)),
                     .jobs_lock = PTHREAD_MUTEX_INITIALIZER,
                     .conclusion_lock = PTHREAD_MUTEX_INITIALIZER};
    batch->runners = job_alloc(catalog->arena, batch->runner_count, sizeof(Runner));
    if (!batch->runners || !batch->concluded)
        return false;
    for (size_t i = 0; i < batch->runner_count; i++)
        batch->runners[i] = (Runner){.batch = batch};
    for (size_t i = 0; i < count; i++)
        batch->done += batch->concluded[i] = catalog->inputs.items[i].unchanged;
    return true;
}

bool batch_run(Batch *batch) {
    run_pass(batch, batch->runner_count);
    run_pass(batch, 1); /* for the inputs that found the memory taken by others */
    return job_continues(batch->catalog->arena);
}
