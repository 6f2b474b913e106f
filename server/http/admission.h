/* Decides which requests run, and stops those that must not go on.
 *
 * A few lines can ask for an endless render, so requests are judged by the time they take. Each
 * starts in a short tier, of which large bodies have their own, and moves to a longer one if it
 * proves too long. If that is full, it pauses in the queue and later goes on where it was. So a
 * small request never waits for a long one to end, and only a few long ones run at once.
 *
 * A catalogue holds a place in a tier of its own, and each of its jobs has a ticket like a request.
 */
#pragma once

#include <sys/queue.h>

#include "http/hangup.h"
#include "settings.h"

typedef enum { TIER_SHORT, TIER_BULKY, TIER_MEDIUM, TIER_LONG, TIER_CATALOG, TIER_COUNT } TierKind;

/* A request's place. Between admission_join and admission_leave only this module touches it. */
typedef struct Ticket {
    Job *job;
    Caller caller;
    const Job *whole; /* for a catalogue's job, in place of a caller: the catalogue */

    TAILQ_ENTRY(Ticket) link;
    TierKind tier;
    enum { TICKET_WAITING, TICKET_RUNNING, TICKET_STATES } state;
    double since;                  /* when it entered that state */
    double seconds[TICKET_STATES]; /* spent in each before then */
    size_t parked_bytes;           /* what its job held when it was paused */
    bool begun;                    /* its work has */
    atomic_bool waits;             /* the state, for any thread to read */
    pthread_cond_t news;           /* its turn has come, or its job has failed */
} Ticket;

typedef struct {
    TAILQ_HEAD(, Ticket) tickets[TICKET_STATES];
    size_t free_slots;
    double allowance; /* seconds of work */
} Tier;

typedef struct {
    size_t waiting, running, pauses;
} AdmissionCounts;

typedef struct {
    const Settings *settings;
    pthread_mutex_t lock;
    Tier tiers[TIER_COUNT];
    AdmissionCounts counts;
    size_t parked_bytes;
    bool closed;
} Admission;

void admission_begin(Admission *admission, const Settings *settings);

TierKind admission_first_tier(size_t body_size);

/* Takes a slot or a place in the queue, without waiting. False fails the job. */
bool admission_join(Admission *admission, Ticket *ticket, TierKind kind);

/* Waits until the calling thread may begin or resume the work, or the job fails. */
bool admission_wait(Admission *admission, Ticket *ticket);

/* Moves a running ticket to the tier that suits the time its work is expected to take. True if it
 * has to pause, and wait for its turn there. */
bool admission_review(Admission *admission, Ticket *ticket, double expected_seconds);

void admission_leave(Admission *admission, Ticket *ticket);

AdmissionCounts admission_counts(Admission *admission);

/* Looks for hang-ups and passed deadlines. */
void admission_watch(Admission *admission);

/* Fails every job, now and from now on. */
void admission_close(Admission *admission);
