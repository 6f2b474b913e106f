/* How much of the machine this process may use, under affinity and control groups (v1 and v2). */
#pragma once

#include <stddef.h>

/* `root` is the folder that holds proc/ and sys/. */
size_t machine_cpus(const char *root);
size_t machine_memory(const char *root);
