#include "supervisor/attempt.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <time.h>

#include "base/memory.h"
#include "worker/descriptors.h"

/* The time between two looks at a worker: at first, while it may prove endless, and then. */
static const double EARLY_SECONDS = 0.1, EARLY_LOOK_SECONDS = 0.003, LATE_LOOK_SECONDS = 0.01;

static double cpu_seconds(const Worker *worker) {
    struct timespec time = {0};
    clock_gettime(worker->cpu_clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void attempt_begin(Attempt *attempt, Workers *workers, Worker *worker, Run *run) {
    *attempt = (Attempt){.workers = workers,
                         .worker = worker,
                         .run = run,
                         .job = run->job,
                         .start = job_clock(run->job),
                         .cpu_at_start = cpu_seconds(worker),
                         .next_look = clock_seconds() + EARLY_LOOK_SECONDS};
    run->attempt = attempt;
    worker->page->threads = workers_thread_share(workers);
    worker->page->job.progress = (Progress){0};
}

static size_t excess(size_t amount, size_t allowed) {
    return amount > allowed ? amount - allowed : 0;
}

/* A worker costs what it says it needs, or what it really holds if that is more. */
static bool settle_charge(Attempt *attempt) {
    size_t counted = excess(attempt->credit, attempt->run->body_size);
    size_t measured = excess(attempt->worker->resident, attempt->worker->kept);
#ifdef DEBUG_WORKERS
    measured = 0; /* a sanitizer's memory is no part of the job's */
#endif
    size_t due = counted > measured ? counted : measured;
    if (due > attempt->charged && !job_charge(attempt->job, due - attempt->charged))
        return false;
    job_refund(attempt->job, excess(attempt->charged, due));
    attempt->charged = due;
    return true;
}

bool attempt_set_credit(Attempt *attempt, size_t credit) {
    if (credit < attempt->credit)
        workers_measure(attempt->workers, attempt->worker);
    attempt->credit = credit;
    return settle_charge(attempt);
}

static void copy_progress(const Attempt *attempt) {
    const Progress *theirs = &attempt->worker->page->job.progress;
    Progress *ours = &attempt->job->progress;
    unsigned phase = theirs->phase;
    ours->phase = phase < PHASE_COUNT ? (Phase)phase : PHASE_PARSE;
    ours->done = theirs->done;
    ours->total = theirs->total;
    ours->rays = theirs->rays;
}

void attempt_book_time(const Attempt *attempt) {
    const Progress *theirs = &attempt->worker->page->job.progress;
    Progress *ours = &attempt->job->progress;
    double left = job_clock(attempt->job) - attempt->start;
    copy_progress(attempt);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        ours->seconds[phase] = fmin(fmax(theirs->seconds[phase], 0), left);
        left -= ours->seconds[phase];
    }
    if (!attempt->ended)
        ours->seconds[ours->phase] += left;
}

/* Threads spend CPU time faster than the clock runs, and other load stretches the clock's time. */
static void look(Attempt *attempt) {
    Worker *worker = attempt->worker;
    Run *run = attempt->run;
    double elapsed = job_clock(attempt->job) - attempt->start;
    run->seconds_worked = fmin(elapsed, cpu_seconds(worker) - attempt->cpu_at_start);
    copy_progress(attempt);
    workers_measure(attempt->workers, worker);
    if (settle_charge(attempt) && run->watch)
        run->watch(run);
    worker->page->threads = workers_thread_share(attempt->workers);
    attempt->next_look =
        clock_seconds() + (elapsed < EARLY_SECONDS ? EARLY_LOOK_SECONDS : LATE_LOOK_SECONDS);
}

void run_pause(Run *run, void (*wait)(Run *run)) {
    Attempt *attempt = run->attempt;
    Progress *theirs = &attempt->worker->page->job.progress, *ours = &run->job->progress;
    kill(attempt->worker->pid, SIGSTOP);
    attempt->workers->running--;
    double start = clock_seconds();
    wait(run);
    double seconds = clock_seconds() - start;
    ours->seconds_paused = ours->seconds_paused + seconds;
    theirs->seconds_paused = theirs->seconds_paused + seconds;
    attempt->workers->running++;
    if (!run->job->failed)
        kill(attempt->worker->pid, SIGCONT);
}

/* Follows up on a send or a receive, and waits if the socket wasn't ready. A worker that talks
 * without end is looked at all the same. */
static bool advance(Attempt *attempt, ssize_t moved, short event, size_t *done) {
    attempt->lost = moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR);
    if (attempt->lost)
        return false;
    double left = attempt->next_look - clock_seconds();
    if (left <= 0)
        look(attempt);
    else if (moved < 0)
        ppoll(&(struct pollfd){.fd = attempt->worker->socket, .events = event}, 1,
              &(struct timespec){.tv_nsec = (long)(left * 1e9)}, NULL);
    *done += moved > 0 ? (size_t)moved : 0;
    return job_continues(attempt->job);
}

bool attempt_send(Attempt *attempt, const void *data, size_t size, int file) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send_with_descriptors(attempt->worker->socket, (const char *)data + done,
                                             size - done, &file, file >= 0 && !done, MSG_DONTWAIT);
        if (!advance(attempt, sent, POLLOUT, &done))
            return false;
    }
    return true;
}

bool attempt_receive(Attempt *attempt, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(attempt->worker->socket, (char *)data + done, size - done, MSG_DONTWAIT);
        if (!advance(attempt, got, POLLIN, &done))
            return false;
    }
    return true;
}

bool attempt_reject(const Attempt *attempt, const char *what) {
    return job_fail(attempt->job, FAULT_CRASH, NOWHERE,
                    "the process that worked on this sent an invalid %s; the input may be damaged",
                    what);
}
