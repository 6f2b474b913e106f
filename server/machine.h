/* How much of the machine this process may use, under affinity and control groups (v1 and v2). */
#pragma once

#include <stddef.h>

/* `root` is the folder that holds proc/ and sys/. */
size_t machine_cpus(const char *root);
size_t machine_memory(const char *root);

typedef struct {
    size_t resident;
    size_t anonymous; /* the part of it that is no file's and isn't shared */
} ProcessMemory;

/* From a process's /proc/PID/statm. Zero if that can't be read. */
ProcessMemory process_memory(int statm);
