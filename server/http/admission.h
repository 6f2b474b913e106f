/* Decides which requests run, and stops those that must not go on.
 *
 * A few lines can ask for an endless render, so requests are judged by the time they take. Each
 * starts in a short lane, of which large bodies have their own, and moves to a longer one if it
 * proves too long. If that is full, it pauses in the queue and later goes on where it was. So a
 * small request never waits for a long one to end, and only a few long ones run at once. */
#pragma once

#include <sys/queue.h>

#include "http/hangup.h"
#include "http/pace.h"
#include "settings.h"

typedef enum { LANE_SHORT, LANE_BULKY, LANE_MEDIUM, LANE_LONG, LANE_COUNT } LaneKind;

/* A request's place. Between admission_join and admission_leave only this module touches it. */
typedef struct Ticket {
    Job *job;
    Caller caller;

    TAILQ_ENTRY(Ticket) link;
    LaneKind lane;
    enum { TICKET_WAITING, TICKET_RUNNING, TICKET_STATES } state;
    double since;                  /* when it entered that state */
    double seconds[TICKET_STATES]; /* spent in each before then */
    size_t parked_bytes;           /* what its job held when it was paused */
    bool begun;                    /* it has a pace */
    Pace pace;
} Ticket;

typedef struct {
    TAILQ_HEAD(, Ticket) tickets[TICKET_STATES];
    size_t free_slots;
    double allowance; /* CPU seconds */
} Lane;

typedef struct {
    size_t waiting, running, pauses;
} AdmissionCounts;

typedef struct {
    const Settings *settings;
    pthread_mutex_t lock;
    Lane lanes[LANE_COUNT];
    AdmissionCounts counts;
    size_t parked_bytes;
    bool closed;
} Admission;

void admission_begin(Admission *admission, const Settings *settings);

/* Takes a slot or a place in the queue, without waiting. False fails the job. */
bool admission_join(Admission *admission, Ticket *ticket, size_t body_size);

/* Waits until the calling thread may begin the work, or the job fails. */
bool admission_wait(Admission *admission, Ticket *ticket);

void admission_leave(Admission *admission, Ticket *ticket);

AdmissionCounts admission_counts(Admission *admission);

/* Looks for hang-ups, passed deadlines and jobs that have outgrown their lanes. True if a new
 * request is waiting, so that the next look should come soon. */
bool admission_watch(Admission *admission);

/* Fails every job, now and from now on. */
void admission_close(Admission *admission);
