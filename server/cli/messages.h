/* Errors and warnings on standard error, as `file:line: message`, safe for a terminal. In GitHub
 * Actions each is an annotation too. */
#pragma once

#include "catalog/catalog.h"

/* Keeps a log short: of the warnings that differ only in their names and numbers, it shows a few.
 * It begins zeroed, but for its arena. */
typedef struct {
    Job *arena;
    NameTable kinds, shown;
    LIST(struct WarningKind) counts;
} Folding;

/* `folding` may be NULL. */
void print_warnings(const DiskView *view, Folding *folding);
void print_folded(const Folding *folding);

void print_failure(const DiskView *view);

/* For a problem that belongs to no input. */
void print_problem(const Problem *problem);

void print_skipped(const Catalog *catalog);

/* The exit status that a job's end calls for. */
int exit_status_of(const Job *job);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
