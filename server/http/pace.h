/* Foreseeing how long a job will take, from outside its thread. */
#pragma once

#include <time.h>

#include "base/job.h"

/* How far a job had come at some moment. */
typedef struct {
    Phase phase;
    size_t done, total;
} Position;

typedef struct {
    clockid_t clock; /* the CPU time of the job's thread, which other load doesn't stretch */
    double start;
    Position mark; /* with spent_at_mark, the start of the stretch that gives the pace */
    double spent_at_mark;
} Pace;

Position position_of(const Job *job);

/* To be called on the job's thread. */
void pace_begin(Pace *pace);

/* The CPU seconds spent, and those that the rest of the phase seems to need. Call it often. */
double pace_expected_seconds(Pace *pace, const Job *job);
