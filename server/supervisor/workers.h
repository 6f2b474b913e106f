/* The worker processes, from outside: starting them ahead of need, lending them out, and ending
 * them. Any thread may borrow one. */
#pragma once

#include <sys/queue.h>

#include "input/files/path_index.h"
#include "worker/worker.h"

typedef struct Worker {
    TAILQ_ENTRY(Worker) link;
    int socket;
    SharedPage *page;
    LibrarySet libraries;
    const PathIndex *listings[2 * REACH_COUNT]; /* the last that it was sent */
    size_t listings_serial;                     /* of their broker */

    pid_t pid; /* 0 until it has greeted, like the rest */
    bool confined;
    clockid_t cpu_clock;
    int statm;
    size_t floor;      /* the private memory that it began with */
    size_t resident;   /* what it has gained on that, as last measured */
    size_t kept;       /* what it had gained when its last job ended */
    double idle_since; /* 0 for a spare */
} Worker;

typedef struct {
    WorkerSetup setup;
    bool single_job; /* no worker needs to be ready for another */
    pid_t fork_server;
    int control;
    pthread_mutex_t control_lock; /* for an exchange with the fork server */

    pthread_mutex_t lock;
    TAILQ_HEAD(, Worker) idle; /* the most recently used first */
    atomic_size_t idle_count, kept;
    _Atomic LibrarySet libraries;
    atomic_size_t running, resident;
} Workers;

/* To be called on the main thread, before there is any other, and before any secret is read. The
 * first worker starts in the background, with these libraries. False after a complaint. */
bool workers_start(Workers *workers, WorkerSetup setup, LibrarySet libraries);
void workers_stop(Workers *workers);

/* Returns a worker that has greeted, or NULL with errno set. */
Worker *workers_take(Workers *workers);

/* Keeps a worker for another job, unless it measured too large or enough are idle. */
void workers_put_back(Workers *workers, Worker *worker);

/* Kills a worker. This waits until it is gone if it holds much memory, or if `status` isn't NULL,
 * which then tells how it ended. */
void workers_discard(Workers *workers, Worker *worker, int *status);

/* Frees the memory of long idle workers. False if the fork server has died. */
bool workers_tend(Workers *workers);

/* Updates worker->resident. */
void workers_measure(Workers *workers, Worker *worker);

/* How many threads each running job should use. */
size_t workers_thread_share(const Workers *workers);
