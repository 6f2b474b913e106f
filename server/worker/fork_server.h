/* The process that workers are forked from. It starts before any thread, secret or socket exists,
 * and never sees an upload, so a worker inherits none of them. */
#pragma once

#include "worker/worker.h"

typedef struct {
    enum {
        FORK_START,       /* comes with the worker's socket and its shared page */
        FORK_REAP,        /* until then, the pid of a dead worker can't pass to another process */
        FORK_REAP_REPORT, /* the same, and the wait status is sent back */
    } kind;
    LibrarySet libraries; /* which this worker and all later ones have loaded */
    pid_t pid;
} ForkRequest;

/* Returns its pid, or -1. It serves ForkRequests on `*socket` until that closes. It dies with the
 * calling thread, and its workers die with it. */
pid_t fork_server_start(const WorkerSetup *setup, int *socket);
