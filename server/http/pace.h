/* Foreseeing how long a job will take, so that an endless one need not use up a short one's time.
 */
#pragma once

#include "base/job.h"

/* How far a job had come at some moment. */
typedef struct {
    Phase phase;
    size_t done, total;
} Position;

/* The start of the stretch that gives the pace. It begins zeroed. */
typedef struct {
    Position mark;
    double spent_at_mark;
} Pace;

Position position_of(const Job *job);

/* The seconds spent, and those that the rest of the phase seems to need. Call it often. */
double pace_expected_seconds(Pace *pace, const Job *job, double spent);
