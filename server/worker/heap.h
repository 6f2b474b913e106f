#pragma once

#include <stddef.h>

/* Page faults cost more than a small render. So a worker's heap grows by huge pages, and keeps what
 * one job frees for the next, both in proportion to the budget. */
void heap_prepare(size_t budget);
