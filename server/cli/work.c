#include "cli/work.h"

/* Without --time-limit a render may take as long as it needs, but no file takes this long to read
 * unless its reader is caught in a loop. */
static const double READING_SECONDS = 60;

static void keep_time(Run *run) {
    double limit = ((const Settings *)run->context)->time_limit;
    if (run->seconds_worked > limit)
        job_fail(run->job, FAULT_TIME, NOWHERE,
                 "this takes longer than the time limit of %g s; ask for fewer pixels or samples, "
                 "or raise --time-limit",
                 limit);
    else if (isinf(limit) && run->job->progress.phase == PHASE_PARSE &&
             run->seconds_worked > READING_SECONDS)
        job_fail(run->job, FAULT_TIME, NOWHERE,
                 "reading this takes longer than %g s, so it may be damaged; to wait longer, pass "
                 "--time-limit",
                 READING_SECONDS);
}

Run work_for(Invocation *invocation, DiskView *view, Action action) {
    return (Run){.job = view->job,
                 .action = action,
                 .options = &view->options,
                 .broker = &view->broker,
                 .input = view->input->name,
                 .watch = keep_time,
                 .context = &invocation->settings};
}

bool work_on(Invocation *invocation, DiskView *view, Action action, Run *run) {
    *run = work_for(invocation, view, action);
    return run_in_worker(&invocation->workers, run);
}
