/* What a worker may ask of the kernel: memory, threads, the time, and its supervisor's attention.
 * Every other system call fails, so it can't open a file, make a socket, run a program or signal
 * another process. */
#pragma once

#include <linux/filter.h>
#include <stdbool.h>

enum { MAX_FILTER_STEPS = 256 };

typedef struct {
    struct sock_filter steps[MAX_FILTER_STEPS];
    unsigned short count; /* 0 if it couldn't be compiled */
} SyscallFilter;

typedef enum { CONFINED, CONFINEMENT_UNAVAILABLE, CONFINEMENT_FAILED } Confinement;

void confine_compile(SyscallFilter *filter);

/* Confines all threads of this process, for good. */
Confinement confine(const SyscallFilter *filter);
