#include <stdio.h>

#include "bake/bake.h"
#include "base/memory.h"

int main(void) {
    Budget budget = {.limit = 1 << 28};
    Job job;
    job_begin(&job, &budget, NULL, DEFAULT_LIMITS);
    Baked *baked = job_calloc(&job, 1, sizeof *baked);
    bool done = baked && bake_studio(&job, &baked->studio);
    if (done)
        bake_albedo(&baked->albedo);
    done = done && fwrite(baked, sizeof *baked, 1, stdout) == 1 && fflush(stdout) == 0;
    job_end(&job);
    return !done;
}
