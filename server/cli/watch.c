#include "cli/watch.h"

static Tally count_progress(void *context) {
    Batch *batch = context;
    return (Tally){batch->done, batch->catalog->inputs.count, batch_under_way(batch)};
}

bool watch_run(Watch *watch, Catalog *catalog, Step step) {
    watch->folding.arena = catalog->arena;
    if (!batch_begin(&watch->batch, catalog, step))
        return false;
    progress_bar_begin(&watch->bar, count_progress, &watch->batch);
    bool done = batch_run(&watch->batch);
    progress_bar_end(&watch->bar);
    return done;
}

void watch_report(Watch *watch, const DiskView *view) {
    const Job *job = view->job;
    if (!job->failed && !job->warning_count)
        return;
    pthread_mutex_lock(&watch->bar.lock);
    progress_bar_hide(&watch->bar);
    if (job->failed)
        print_failure(view);
    else
        print_warnings(view, watch->batch.catalog->inputs.count > 1 ? &watch->folding : NULL);
    pthread_mutex_unlock(&watch->bar.lock);
    watch->failures += job->failed;
    watch->status = exit_status_of(job) > watch->status ? exit_status_of(job) : watch->status;
}
