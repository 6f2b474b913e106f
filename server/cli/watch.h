/* Running a step with a progress bar, and telling how each input ended. */
#pragma once

#include "catalog/batch.h"
#include "cli/messages.h"
#include "cli/progress_bar.h"

/* It begins zeroed. */
typedef struct {
    Batch batch;
    ProgressBar bar; /* its lock also guards standard error */
    Folding folding;
    size_t failures;
    int status; /* the worst exit status */
} Watch;

bool watch_run(Watch *watch, Catalog *catalog, Step step);

/* Prints the failure or the warnings of a job that has ended. For one input at a time. */
void watch_report(Watch *watch, const DiskView *view);
