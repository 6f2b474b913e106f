#include "http/admission.h"

#include <math.h>

enum { BULKY_BYTES = 4 << 20 };

/* A job that ends sooner than this is never asked whether its client is still there. */
static const double UNWATCHED_SECONDS = 0.03;

void admission_begin(Admission *admission, const Settings *settings) {
    size_t workers = settings->workers;
    *admission =
        (Admission){.settings = settings,
                    .tiers = {[TIER_SHORT] = {.free_slots = workers + 2, .allowance = 0.4},
                              [TIER_BULKY] = {.free_slots = workers + 1, .allowance = 1},
                              [TIER_MEDIUM] = {.free_slots = 1 + workers / 4, .allowance = 4},
                              [TIER_LONG] = {.free_slots = 1 + workers / 8, .allowance = INFINITY},
                              [TIER_CATALOG] = {.free_slots = 1, .allowance = INFINITY}}};
    pthread_mutex_init(&admission->lock, NULL);
    for (Tier *tier = admission->tiers; tier < admission->tiers + TIER_COUNT; tier++)
        for (int state = 0; state < TICKET_STATES; state++)
            TAILQ_INIT(&tier->tickets[state]);
}

/* Puts the ticket in a free slot of the tier, or else at the end of its queue. */
static void insert(Admission *admission, Ticket *ticket, TierKind kind) {
    Tier *tier = &admission->tiers[kind];
    ticket->tier = kind;
    ticket->state = tier->free_slots ? TICKET_RUNNING : TICKET_WAITING;
    ticket->since = clock_seconds();
    TAILQ_INSERT_TAIL(&tier->tickets[ticket->state], ticket, link);
    if (ticket->state == TICKET_RUNNING) {
        tier->free_slots--;
        admission->counts.running++;
    } else {
        ticket->parked_bytes = ticket->begun ? ticket->job->bytes_held : 0;
        admission->parked_bytes += ticket->parked_bytes;
        admission->counts.waiting++;
    }
    ticket->waits = ticket->state == TICKET_WAITING;
    pthread_cond_signal(&ticket->news);
}

static void take_out(Admission *admission, Ticket *ticket) {
    Tier *tier = &admission->tiers[ticket->tier];
    TAILQ_REMOVE(&tier->tickets[ticket->state], ticket, link);
    ticket->seconds[ticket->state] += clock_seconds() - ticket->since;
    if (ticket->state == TICKET_RUNNING) {
        tier->free_slots++;
        admission->counts.running--;
    } else {
        admission->parked_bytes -= ticket->parked_bytes;
        admission->counts.waiting--;
    }
}

/* A catalogue's job lets single requests pass, unless it has waited as long as they may. */
static Ticket *first_waiting(const Admission *admission, TierKind kind) {
    Ticket *first = TAILQ_FIRST(&admission->tiers[kind].tickets[TICKET_WAITING]), *single = first;
    while (single && single->whole)
        single = TAILQ_NEXT(single, link);
    return single && clock_seconds() - first->since < admission->settings->queue_timeout ? single
                                                                                         : first;
}

/* A slot goes to whoever has waited longest for it. The long tier takes medium jobs too. */
static void leave_tier(Admission *admission, Ticket *ticket) {
    take_out(admission, ticket);
    Ticket *next = first_waiting(admission, ticket->tier);
    if (!next && ticket->tier == TIER_LONG)
        next = first_waiting(admission, TIER_MEDIUM);
    if (next && ticket->state == TICKET_RUNNING) {
        take_out(admission, next);
        insert(admission, next, ticket->tier);
    }
}

static bool fail_closed(Job *job) {
    return job_fail(job, FAULT_BUSY, NOWHERE,
                    "the server stopped before this was done (--drain-timeout); try again");
}

/* Whether the job can run or wait in this tier. Paused jobs share a quarter of the memory. */
static bool has_room(const Admission *admission, const Ticket *ticket, TierKind kind) {
    const Settings *settings = admission->settings;
    Job *job = ticket->job;
    if (admission->tiers[kind].free_slots)
        return true;
    if (admission->counts.waiting >= settings->queue && !ticket->whole)
        return job_fail(job, FAULT_BUSY, NOWHERE,
                        "the queue of %zu requests is full (--queue); try again shortly",
                        settings->queue);
    return !ticket->begun ||
           admission->parked_bytes + job->bytes_held <= settings->max_memory / 4 ||
           job_fail(job, FAULT_BUSY, NOWHERE,
                    "other long requests are running, and there is no memory for this one to wait "
                    "in (--max-memory); try again shortly");
}

TierKind admission_first_tier(size_t body_size) {
    return body_size > BULKY_BYTES ? TIER_BULKY : TIER_SHORT;
}

bool admission_join(Admission *admission, Ticket *ticket, TierKind kind) {
    pthread_cond_init(&ticket->news, NULL);
    pthread_mutex_lock(&admission->lock);
    bool joins = admission->closed ? fail_closed(ticket->job) : has_room(admission, ticket, kind);
    if (joins)
        insert(admission, ticket, kind);
    pthread_mutex_unlock(&admission->lock);
    return joins;
}

bool admission_wait(Admission *admission, Ticket *ticket) {
    pthread_mutex_lock(&admission->lock);
    while (ticket->waits && !ticket->job->failed)
        pthread_cond_wait(&ticket->news, &admission->lock);
    ticket->begun = true;
    pthread_mutex_unlock(&admission->lock);
    return job_continues(ticket->job);
}

void admission_leave(Admission *admission, Ticket *ticket) {
    pthread_mutex_lock(&admission->lock);
    leave_tier(admission, ticket);
    ticket->waits = false;
    pthread_mutex_unlock(&admission->lock);
}

AdmissionCounts admission_counts(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    AdmissionCounts counts = admission->counts;
    pthread_mutex_unlock(&admission->lock);
    return counts;
}

static void promote(Admission *admission, Ticket *ticket, double expected) {
    const Tier *tiers = admission->tiers;
    bool is_long = expected > tiers[TIER_MEDIUM].allowance ||
                   (!tiers[TIER_MEDIUM].free_slots && tiers[TIER_LONG].free_slots);
    TierKind kind = is_long ? TIER_LONG : TIER_MEDIUM;
    if (!has_room(admission, ticket, kind))
        return;
    leave_tier(admission, ticket);
    insert(admission, ticket, kind);
    admission->counts.pauses += ticket->state == TICKET_WAITING;
}

bool admission_review(Admission *admission, Ticket *ticket, double expected_seconds) {
    pthread_mutex_lock(&admission->lock);
    if (expected_seconds > admission->tiers[ticket->tier].allowance)
        promote(admission, ticket, expected_seconds);
    pthread_mutex_unlock(&admission->lock);
    return ticket->waits;
}

static void check(Admission *admission, Ticket *ticket) {
    const Settings *settings = admission->settings;
    Job *job = ticket->job;
    double waited = ticket->seconds[TICKET_WAITING], ran = ticket->seconds[TICKET_RUNNING];
    *(ticket->state == TICKET_RUNNING ? &ran : &waited) += clock_seconds() - ticket->since;
    if (admission->closed)
        fail_closed(job);
    else if (ticket->whole && ticket->whole->failed)
        job_fail(job, FAULT_CANCELLED, NOWHERE, "the catalogue has ended");
    else if (!ticket->whole && waited + ran > UNWATCHED_SECONDS && caller_has_left(&ticket->caller))
        job_fail(job, FAULT_CANCELLED, NOWHERE, "the client closed the connection");
    else if (!ticket->whole && ticket->state == TICKET_WAITING && waited > settings->queue_timeout)
        job_fail(job, FAULT_BUSY, NOWHERE,
                 "the request waited %g s for its turn (--queue-timeout); try again shortly",
                 settings->queue_timeout);
    else if (ticket->tier == TIER_CATALOG && ran > settings->catalog_time_limit)
        job_fail(job, FAULT_TIME, NOWHERE,
                 "the catalogue takes longer than its time limit of %g s; send fewer models, or "
                 "raise --catalog-time-limit",
                 settings->catalog_time_limit);
    else if (ran > settings->time_limit &&
             (ticket->tier != TIER_CATALOG || job->progress.phase == PHASE_PARSE))
        job_fail(job, FAULT_TIME, NOWHERE,
                 "this takes longer than the time limit of %g s; ask for fewer pixels or samples, "
                 "or raise --time-limit",
                 settings->time_limit);
    if (job->failed)
        pthread_cond_signal(&ticket->news);
}

void admission_watch(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    for (Tier *tier = admission->tiers; tier < admission->tiers + TIER_COUNT; tier++)
        for (int state = 0; state < TICKET_STATES; state++)
            for (Ticket *each = TAILQ_FIRST(&tier->tickets[state]); each;
                 each = TAILQ_NEXT(each, link))
                check(admission, each);
    pthread_mutex_unlock(&admission->lock);
}

void admission_close(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    admission->closed = true;
    pthread_mutex_unlock(&admission->lock);
}
