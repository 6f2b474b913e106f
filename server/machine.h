/* How much of the machine this process may use, under affinity and control groups (v1 and v2). */
#pragma once

#include <stddef.h>

size_t machine_cpus(void);
size_t machine_memory(void);
