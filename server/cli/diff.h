/* Comparing two inputs on the disk. */
#pragma once

#include "cli/work.h"

/* Runs ACTION_DIFF or ACTION_DIFF_IF_CHANGED. The views share a job, and each has its own reach. */
bool diff_pair(Invocation *invocation, DiskView *earlier, DiskView *later, Action action, Run *run);

/* One line, such as "changed: 12 added, 3.5 removed; 10 x 20 x 5, 96 -> 120 triangles". */
void difference_print(FILE *out, const Difference *difference);
