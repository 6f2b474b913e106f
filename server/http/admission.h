/* Decides which requests run, and stops those that must not go on.
 *
 * A few lines can ask for an endless render, so requests are judged by the time they take. Each
 * starts in a short lane, of which large bodies have their own, and moves to a longer one if it
 * proves too long. If those are full it is set aside: its work is dropped, and it waits, holding
 * only its body, to start again. So a small request never waits for a long one to end, and only a
 * few long ones run at once. */
#pragma once

#include <sys/queue.h>
#include <time.h>

#include "settings.h"

typedef enum { LANE_SHORT, LANE_BULKY, LANE_MEDIUM, LANE_LONG, LANE_COUNT } LaneKind;

/* How far a job had come at some moment. */
typedef struct {
    Phase phase;
    size_t done, total;
} Position;

/* A request's place. Between admission_join and admission_leave only this module touches it. */
typedef struct Ticket {
    Job *job;
    int socket; /* watched for a hang-up */

    TAILQ_ENTRY(Ticket) link;
    enum { TICKET_OUTSIDE, TICKET_WAITING, TICKET_CALLED, TICKET_RUNNING } state;
    LaneKind lane, next_lane; /* they differ once it is set aside */
    pthread_cond_t called;
    double since;  /* when it began to wait, or to run */
    double waited; /* in all */

    clockid_t clock; /* the CPU time of its thread, which other load doesn't stretch */
    double clock_start;
    Position mark; /* with spent_at_mark, the start of the stretch that gives its pace */
    double spent_at_mark;
} Ticket;

typedef struct {
    TAILQ_HEAD(, Ticket) waiting, running;
    size_t free_slots;
    double allowance; /* CPU seconds */
} Lane;

typedef struct {
    size_t waiting, running, set_aside;
} AdmissionCounts;

typedef struct {
    const Settings *settings;
    pthread_mutex_t lock;
    Lane lanes[LANE_COUNT];
    AdmissionCounts counts;
    bool closed;
} Admission;

void admission_begin(Admission *admission, const Settings *settings);

/* Takes a slot or a place in the queue, without waiting. False fails the job. */
bool admission_join(Admission *admission, Ticket *ticket, size_t body_size);

/* Waits until the calling thread may do the work, or the job fails. */
bool admission_wait(Admission *admission, Ticket *ticket);

/* True if the job was cancelled only to set it aside, and should join again. */
bool admission_leave(Admission *admission, Ticket *ticket);

/* Updates how far the job has come, for a thread other than its own. True while it is queued. */
bool admission_position(Admission *admission, Ticket *ticket, Position *position);

AdmissionCounts admission_counts(Admission *admission);

/* Looks for hang-ups, passed deadlines and jobs that have outgrown their lanes. */
void admission_watch(Admission *admission);

/* Fails every job, now and from now on. */
void admission_close(Admission *admission);
