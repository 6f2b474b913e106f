/* Errors and warnings on standard error, as `file:line: message`, safe for a terminal. */
#pragma once

#include "cli/disk.h"

void print_warnings(const DiskView *view);
void print_failure(const DiskView *view);

/* The exit status that a job's end calls for. */
int exit_status_of(const Job *job);
