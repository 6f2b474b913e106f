/* Doing one input's job, in a worker. */
#pragma once

#include "cli/disk.h"
#include "cli/invocation.h"

/* A run that is yet to start. */
Run work_for(Invocation *invocation, DiskView *view, Action action);

/* Fills in `run`, which then holds what the action yields, in the memory of the view's job. */
bool work_on(Invocation *invocation, DiskView *view, Action action, Run *run);
