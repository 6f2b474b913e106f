#include "sweeps.h"

#include <stdlib.h>

static void fail_each(Job *job, const FileSource *source, Fault expected) {
    for (size_t step = 1;; step++) {
        Scene scene;
        job_restart(job);
        *(expected == FAULT_BUSY ? &job->failing_allocation : &job->failing_checkpoint) = step;
        bool loaded = try_load(job, source, (Options){0}, &scene);
        if (job->allocations + job->checkpoints < step) {
            assert_true(loaded && step > 5);
            return;
        }
        assert_int_equal(job->problem.fault, expected);
    }
}

void sweep_upload(Job *job, const FileSource *source) {
    fail_each(job, source, FAULT_BUSY);
    fail_each(job, source, FAULT_CANCELLED);
}

/* Each cut gets a block of its own size, so that a sanitizer sees any read past it. */
void sweep_cuts(Job *job, const FileSource *source, SourceFile *file) {
    Bytes whole = file->content;
    for (size_t size = 0; size < whole.size; size++) {
        char *copy = malloc(size + !size);
        Scene scene;
        assert_non_null(copy);
        file->content = (Bytes){memcpy(copy, whole.data, size), size};
        job_restart(job);
        if (!try_load(job, source, (Options){0}, &scene))
            assert_in_range(job->problem.fault, FAULT_UNSUPPORTED, FAULT_AMBIGUOUS);
        free(copy);
    }
    file->content = whole;
}
