/* `raypost render`. Several runners take inputs in turn, so that one's serial steps overlap with
 * another's. Each has a worker process, and those left at the end take over the others' CPUs. */
#include <stdlib.h>

#include "cli/messages.h"
#include "cli/output.h"
#include "cli/plan.h"
#include "cli/progress_bar.h"
#include "cli/work.h"
#include "commands.h"
#include "escape.h"
#include "flags.h"

enum { WAITING = -1 };

typedef struct Batch Batch;

typedef struct {
    Batch *batch;
    pthread_t thread;
    const Job *job; /* the one under way */
} Runner;

struct Batch {
    Plan plan;
    int *statuses; /* each input's exit status, or WAITING */
    Runner *runners;
    size_t runner_count;
    bool crowded; /* there are several runners, and so several claims on the memory */
    atomic_size_t next;
    size_t done;
    ProgressBar bar; /* its lock also guards `done`, the runners' jobs and standard error */
};

static Tally count_progress(void *context) {
    static const double STARTS[PHASE_COUNT + 1] = {0, 0.1, 0.2, 1};
    const Batch *batch = context;
    Tally tally = {.done = batch->done, .total = batch->plan.inputs.count};
    for (size_t i = 0; i < batch->runner_count; i++) {
        const Job *job = batch->runners[i].job;
        if (!job)
            continue;
        Phase phase = job->progress.phase;
        double done = (double)job->progress.done, total = (double)job->progress.total;
        double share = total > 0 ? fmin(done / total, 1) : 0;
        tally.under_way += STARTS[phase] + share * (STARTS[phase + 1] - STARTS[phase]);
    }
    return tally;
}

static bool make_picture(Batch *batch, DiskView *view) {
    Run run;
    return job_continues(view->job) && output_is_free(batch->plan.invocation, view) &&
           work_on(batch->plan.invocation, view, ACTION_RENDER, &run) &&
           output_write(batch->plan.invocation, view, *run.pictures.items);
}

static void render_input(Runner *runner, size_t index) {
    Batch *batch = runner->batch;
    Job job;
    DiskView view;
    plan_begin_job(&batch->plan, &batch->plan.inputs.items[index], &job, &view);
    pthread_mutex_lock(&batch->bar.lock);
    runner->job = &job;
    pthread_mutex_unlock(&batch->bar.lock);

    bool made = make_picture(batch, &view);

    pthread_mutex_lock(&batch->bar.lock);
    runner->job = NULL;
    if (made || !batch->crowded || job.problem.fault != FAULT_BUSY) {
        if (!made || job.warning_count)
            progress_bar_hide(&batch->bar);
        (made ? print_warnings : print_failure)(&view);
        batch->statuses[index] = exit_status_of(&job);
        batch->done++;
    }
    pthread_mutex_unlock(&batch->bar.lock);
    job_end(&job);
}

static void *take_inputs(void *argument) {
    Runner *runner = argument;
    Batch *batch = runner->batch;
    for (size_t index; (index = batch->next++) < batch->plan.inputs.count;)
        if (batch->statuses[index] == WAITING)
            render_input(runner, index);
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

static void write_held_back(Batch *batch, size_t index) {
    Job job;
    DiskView view;
    plan_begin_job(&batch->plan, &batch->plan.inputs.items[index], &job, &view);
    if (!output_write_held_back(batch->plan.invocation, &view))
        print_failure(&view);
    batch->statuses[index] = exit_status_of(&job);
    job_end(&job);
}

static bool render_all(Batch *batch) {
    Invocation *invocation = batch->plan.invocation;
    size_t count = batch->plan.inputs.count, workers = invocation->settings.workers;
    batch->runner_count = count < workers ? count : workers;
    batch->runners = job_alloc(&invocation->arena, batch->runner_count, sizeof *batch->runners);
    batch->statuses = job_alloc(&invocation->arena, count, sizeof *batch->statuses);
    if (!batch->runners || !batch->statuses)
        return false;
    for (size_t i = 0; i < batch->runner_count; i++)
        batch->runners[i] = (Runner){.batch = batch};
    for (size_t i = 0; i < count; i++)
        batch->statuses[i] = WAITING;

    invocation->workers.single_job = count == 1;
    output_guard_signals();
    progress_bar_begin(&batch->bar, count_progress, batch);
    run_pass(batch, batch->runner_count);
    run_pass(batch, 1); /* for the inputs that found the memory taken by others */
    progress_bar_end(&batch->bar);
    for (size_t i = 0; i < count; i++)
        if (batch->plan.inputs.items[i].held_back.data)
            write_held_back(batch, i);
    return true;
}

/* Returns the exit status. */
static int sum_up(const Batch *batch) {
    size_t count = batch->plan.inputs.count, failures = 0;
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < count; i++) {
        failures += batch->statuses[i] != EXIT_SUCCESS;
        status = batch->statuses[i] > status ? batch->statuses[i] : status;
    }
    if (count == 1 || !failures)
        return status;
    complain("%zu of %zu inputs failed:", failures, count);
    for (size_t i = 0; i < count; i++) {
        if (batch->statuses[i] != EXIT_SUCCESS) {
            fputs("  ", stderr);
            escape_write(stderr, batch->plan.inputs.items[i].path, ESCAPE_TERMINAL);
            fputc('\n', stderr);
        }
    }
    return status;
}

static int render(Invocation *invocation) {
    if (invocation->output && !output_choose(invocation->output, &invocation->options))
        return EXIT_USAGE;
    Batch batch = {0};
    if (!plan_inputs(&batch.plan, invocation))
        return EXIT_FAILURE;
    if (invocation->output && batch.plan.inputs.count > 1) {
        complain("-o names one picture, but there are %zu inputs; use --out-dir",
                 batch.plan.inputs.count);
        return EXIT_USAGE;
    }
    return plan_outputs(&batch.plan) && render_all(&batch) ? sum_up(&batch) : EXIT_FAILURE;
}

int command_render(const Kernel *kernel, char **arguments) {
    static const FileCommand COMMAND = {
        .introduction =
            "Usage: raypost render PATH... [-o FILE | --out-dir DIR] [--OPTION VALUE]...\n\n"
            "Renders scenes, models and archives of them. For a folder, it renders\n"
            "every scene and model inside, and the pictures mirror their paths.\n",
        .writes = true,
        .run = render,
    };
    return invoke(&COMMAND, kernel, arguments);
}
