/* A worker: the confined process that does jobs, one at a time. */
#pragma once

#include "raypost.h"
#include "worker/confine.h"
#include "worker/protocol.h"

/* What all workers have in common. */
typedef struct {
    const Kernel *kernel;
    size_t threads;
    size_t max_memory, reserve; /* as in Budget */
    Limits limits;
    /* They leave the process group, so that pausing them can't earn it a SIGHUP when its shell
     * exits. Ctrl-Z then no longer stops them. */
    bool own_group;
} WorkerSetup;

_Noreturn void worker_main(const WorkerSetup *setup, const SyscallFilter *filter, SharedPage *page);
