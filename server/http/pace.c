#include "http/pace.h"

#include <math.h>

/* A pace seen for less CPU time than this may be a hiccup, so only part of it is believed. An
 * endless render still stands out within a few milliseconds. */
static const double CONVINCING_SECONDS = 0.05;

static double cpu_seconds(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

Position position_of(const Job *job) {
    return (Position){job->progress.phase, job->progress.done, job->progress.total};
}

void pace_begin(Pace *pace) {
    *pace = (Pace){0};
    pthread_getcpuclockid(pthread_self(), &pace->clock);
    pace->start = cpu_seconds(pace->clock);
}

double pace_expected_seconds(Pace *pace, const Job *job) {
    double spent = cpu_seconds(pace->clock) - pace->start;
    Position now = position_of(job), mark = pace->mark;
    if (now.phase != mark.phase || now.total != mark.total || now.done < mark.done) {
        pace->mark = now;
        pace->spent_at_mark = spent;
        return spent;
    }
    double watched = spent - pace->spent_at_mark;
    double seconds_a_step = watched / fmax(1, (double)(now.done - mark.done));
    double steps_left = fmax(0, (double)now.total - (double)now.done);
    double belief = pow(fmin(1, watched / CONVINCING_SECONDS), 2);
    return spent + belief * seconds_a_step * steps_left;
}
