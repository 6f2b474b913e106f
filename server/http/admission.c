#include "http/admission.h"

#include <math.h>

enum { BULKY_BYTES = 4 << 20 };

/* A job that ends sooner than this is never asked whether its client is still there. */
static const double UNWATCHED_SECONDS = 0.03;

void admission_begin(Admission *admission, const Settings *settings) {
    size_t workers = settings->workers;
    *admission = (Admission){
        .settings = settings,
        .lanes = {[LANE_SHORT] = {.free_slots = workers + 2, .allowance = 0.4},
                  [LANE_BULKY] = {.free_slots = workers + 1, .allowance = 1},
                  [LANE_MEDIUM] = {.free_slots = 1 + workers / 4, .allowance = 4},
                  [LANE_LONG] = {.free_slots = 1 + workers / 8, .allowance = INFINITY}}};
    pthread_mutex_init(&admission->lock, NULL);
    for (Lane *lane = admission->lanes; lane < admission->lanes + LANE_COUNT; lane++)
        for (int state = 0; state < TICKET_STATES; state++)
            TAILQ_INIT(&lane->tickets[state]);
}

/* Puts the ticket in a free slot of the lane, or else at the end of its queue. */
static void insert(Admission *admission, Ticket *ticket, LaneKind kind) {
    Lane *lane = &admission->lanes[kind];
    ticket->lane = kind;
    ticket->state = lane->free_slots ? TICKET_RUNNING : TICKET_WAITING;
    ticket->since = clock_seconds();
    TAILQ_INSERT_TAIL(&lane->tickets[ticket->state], ticket, link);
    if (ticket->state == TICKET_RUNNING) {
        lane->free_slots--;
        admission->counts.running++;
    } else {
        ticket->parked_bytes = ticket->begun ? ticket->job->bytes_held : 0;
        admission->parked_bytes += ticket->parked_bytes;
        admission->counts.waiting++;
    }
    job_set_paused(ticket->job, ticket->state == TICKET_WAITING);
}

static void take_out(Admission *admission, Ticket *ticket) {
    Lane *lane = &admission->lanes[ticket->lane];
    TAILQ_REMOVE(&lane->tickets[ticket->state], ticket, link);
    ticket->seconds[ticket->state] += clock_seconds() - ticket->since;
    if (ticket->state == TICKET_RUNNING) {
        lane->free_slots++;
        admission->counts.running--;
    } else {
        admission->parked_bytes -= ticket->parked_bytes;
        admission->counts.waiting--;
    }
}

static Ticket *first_waiting(const Admission *admission, LaneKind kind) {
    return TAILQ_FIRST(&admission->lanes[kind].tickets[TICKET_WAITING]);
}

/* A slot goes to whoever has waited longest for it. The long lane takes medium jobs too. */
static void leave_lane(Admission *admission, Ticket *ticket) {
    take_out(admission, ticket);
    Ticket *next = first_waiting(admission, ticket->lane);
    if (!next && ticket->lane == LANE_LONG)
        next = first_waiting(admission, LANE_MEDIUM);
    if (next && ticket->state == TICKET_RUNNING) {
        take_out(admission, next);
        insert(admission, next, ticket->lane);
    }
}

static bool fail_closed(Job *job) {
    return job_fail(job, FAULT_BUSY, NOWHERE,
                    "the server stopped before this was done (--drain-timeout); try again");
}

/* Whether the job can run or wait in this lane. Paused jobs share a quarter of the memory. */
static bool has_room(const Admission *admission, const Ticket *ticket, LaneKind kind) {
    const Settings *settings = admission->settings;
    Job *job = ticket->job;
    if (admission->lanes[kind].free_slots)
        return true;
    if (admission->counts.waiting >= settings->queue)
        return job_fail(job, FAULT_BUSY, NOWHERE,
                        "the queue of %zu requests is full (--queue); try again shortly",
                        settings->queue);
    return !ticket->begun ||
           admission->parked_bytes + job->bytes_held <= settings->max_memory / 4 ||
           job_fail(job, FAULT_BUSY, NOWHERE,
                    "other long requests are running, and there is no memory for this one to wait "
                    "in (--max-memory); try again shortly");
}

bool admission_join(Admission *admission, Ticket *ticket, size_t body_size) {
    LaneKind kind = body_size > BULKY_BYTES ? LANE_BULKY : LANE_SHORT;
    pthread_mutex_lock(&admission->lock);
    bool joins = admission->closed ? fail_closed(ticket->job) : has_room(admission, ticket, kind);
    if (joins)
        insert(admission, ticket, kind);
    pthread_mutex_unlock(&admission->lock);
    return joins;
}

bool admission_wait(Admission *admission, Ticket *ticket) {
    if (!job_continues(ticket->job))
        return false;
    pthread_mutex_lock(&admission->lock);
    pace_begin(&ticket->pace);
    ticket->begun = true;
    pthread_mutex_unlock(&admission->lock);
    return true;
}

void admission_leave(Admission *admission, Ticket *ticket) {
    pthread_mutex_lock(&admission->lock);
    leave_lane(admission, ticket);
    job_set_paused(ticket->job, false);
    pthread_mutex_unlock(&admission->lock);
}

AdmissionCounts admission_counts(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    AdmissionCounts counts = admission->counts;
    pthread_mutex_unlock(&admission->lock);
    return counts;
}

static void check_lane(Admission *admission, Ticket *ticket) {
    const Lane *lanes = admission->lanes;
    double expected = pace_expected_seconds(&ticket->pace, ticket->job);
    if (expected <= lanes[ticket->lane].allowance)
        return;
    bool is_long = expected > lanes[LANE_MEDIUM].allowance ||
                   (!lanes[LANE_MEDIUM].free_slots && lanes[LANE_LONG].free_slots);
    LaneKind kind = is_long ? LANE_LONG : LANE_MEDIUM;
    if (!has_room(admission, ticket, kind))
        return;
    leave_lane(admission, ticket);
    insert(admission, ticket, kind);
    admission->counts.pauses += ticket->state == TICKET_WAITING;
}

static void check(Admission *admission, Ticket *ticket) {
    const Settings *settings = admission->settings;
    Job *job = ticket->job;
    double waited = ticket->seconds[TICKET_WAITING], ran = ticket->seconds[TICKET_RUNNING];
    *(ticket->state == TICKET_RUNNING ? &ran : &waited) += clock_seconds() - ticket->since;
    if (job->failed)
        return;
    if (admission->closed)
        fail_closed(job);
    else if (waited + ran > UNWATCHED_SECONDS && caller_has_left(&ticket->caller))
        job_fail(job, FAULT_CANCELLED, NOWHERE, "the client closed the connection");
    else if (ticket->state == TICKET_WAITING && waited > settings->queue_timeout)
        job_fail(job, FAULT_BUSY, NOWHERE,
                 "the request waited %g s for its turn (--queue-timeout); try again shortly",
                 settings->queue_timeout);
    else if (ran > settings->time_limit)
        job_fail(job, FAULT_TIME, NOWHERE,
                 "this takes longer than the time limit of %g s; ask for fewer pixels or samples, "
                 "or raise --time-limit",
                 settings->time_limit);
    else if (ticket->state == TICKET_RUNNING && ticket->begun)
        check_lane(admission, ticket);
}

bool admission_watch(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    for (Lane *lane = admission->lanes; lane < admission->lanes + LANE_COUNT; lane++) {
        for (int state = 0; state < TICKET_STATES; state++) {
            for (Ticket *each = TAILQ_FIRST(&lane->tickets[state]), *next; each; each = next) {
                next = TAILQ_NEXT(each, link); /* the check may move it */
                check(admission, each);
            }
        }
    }
    bool pressed = first_waiting(admission, LANE_SHORT);
    pthread_mutex_unlock(&admission->lock);
    return pressed;
}

void admission_close(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    admission->closed = true;
    pthread_mutex_unlock(&admission->lock);
}
