/* What each tracer is asked to do, and how it reports. */
#pragma once

#include "driver.h"

typedef struct {
    Job *job; /* for the driver's threads */
    Subject subject;
    const Picture *pictures;
    size_t picture_count;
    int runs;
} Contest;

/* The best of some runs. */
typedef struct {
    int runs;
    double start, spent, best;
} Timer;

/* Slow work gets fewer runs than the contest asks for, but two if it asks for more than one. */
bool timer_wants_run(const Timer *timer, const Contest *contest);
void timer_start(Timer *timer);
void timer_stop(Timer *timer);

/* Times a picture and prints a line of JSON. */
void trace_and_report(const Contest *contest, const Tracer *tracer, Picture picture,
                      const char *name, const char *settings, double build_seconds);

void run_raypost(const Contest *contest);
void run_embree(const Contest *contest);

/* Ends the program with the job's problem, if it has one. */
void require_success(Job *job);
