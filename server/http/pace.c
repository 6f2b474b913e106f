#include "http/pace.h"

#include <math.h>

/* A pace seen for less time than this may be a hiccup, so only part of it is believed. An
 * endless render still stands out within a few milliseconds. */
static const double CONVINCING_SECONDS = 0.05;

Position position_of(const Job *job) {
    return (Position){job->progress.phase, job->progress.done, job->progress.total};
}

double pace_expected_seconds(Pace *pace, const Job *job, double spent) {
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
