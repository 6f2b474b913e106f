/* Comparing two inputs on the disk. */
#pragma once

#include "cli/invocation.h"

/* For the two folders on the command line. Returns the exit status. */
int diff_folders(Invocation *invocation);

/* One line, such as "changed: 12 added, 3.5 removed; 10 x 20 x 5, 96 -> 120 triangles". */
void difference_print(FILE *out, const Difference *difference);
