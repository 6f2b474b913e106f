/* From the paths on the command line to the inputs, and the place of each one's picture. */
#pragma once

#include "cli/disk.h"
#include "cli/invocation.h"

typedef struct {
    Invocation *invocation;
    Workspace workspace;
    LIST(Input) inputs;
} Plan;

/* A path that leads nowhere becomes an input with an obstacle, so there is one input at least.
 * False, here and below, if memory ran out. */
bool plan_inputs(Plan *plan, Invocation *invocation);

/* Inputs whose pictures would land in one place get an obstacle. */
bool plan_outputs(Plan *plan);

/* Begins a job on one input. If that has an obstacle, the job has failed already. */
void plan_begin_job(Plan *plan, const Input *input, Job *job, DiskView *view);
