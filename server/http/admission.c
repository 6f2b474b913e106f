#include "http/admission.h"

#include <math.h>
#include <poll.h>

enum { BULKY_BYTES = 4 << 20 };

/* The CPU time over which a job is watched before its pace is believed. */
static const double GLANCE_SECONDS = 0.015;

void admission_begin(Admission *admission, const Settings *settings) {
    size_t workers = settings->workers;
    *admission = (Admission){
        .settings = settings,
        .lanes = {[LANE_SHORT] = {.free_slots = workers + 2, .allowance = 0.4},
                  [LANE_BULKY] = {.free_slots = workers + 1, .allowance = 1},
                  [LANE_MEDIUM] = {.free_slots = 1 + workers / 4, .allowance = 4},
                  [LANE_LONG] = {.free_slots = 1 + workers / 8, .allowance = INFINITY}}};
    pthread_mutex_init(&admission->lock, NULL);
    for (Lane *lane = admission->lanes; lane < admission->lanes + LANE_COUNT; lane++) {
        TAILQ_INIT(&lane->waiting);
        TAILQ_INIT(&lane->running);
    }
}

static double cpu_seconds(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static Position position_of(const Job *job) {
    return (Position){job->progress.phase, job->progress.done, job->progress.total};
}

static void take_slot(Admission *admission, Ticket *ticket, LaneKind kind) {
    ticket->lane = ticket->next_lane = kind;
    TAILQ_INSERT_TAIL(&admission->lanes[kind].running, ticket, link);
    admission->lanes[kind].free_slots--;
    admission->counts.running++;
}

static void leave_queue(Admission *admission, Ticket *ticket) {
    TAILQ_REMOVE(&admission->lanes[ticket->lane].waiting, ticket, link);
    admission->counts.waiting--;
}

/* Hands the slot to whoever has waited longest for it. The long lane takes medium jobs too. */
static void give_up_slot(Admission *admission, Ticket *ticket) {
    Lane *lane = &admission->lanes[ticket->lane];
    TAILQ_REMOVE(&lane->running, ticket, link);
    lane->free_slots++;
    admission->counts.running--;
    Ticket *next = TAILQ_FIRST(&lane->waiting);
    if (!next && ticket->lane == LANE_LONG)
        next = TAILQ_FIRST(&admission->lanes[LANE_MEDIUM].waiting);
    if (next) {
        leave_queue(admission, next);
        take_slot(admission, next, ticket->lane);
        next->state = TICKET_CALLED;
        pthread_cond_signal(&next->called);
    }
}

/* This lane or a longer one with a free slot, or else LANE_COUNT. */
static LaneKind lane_with_room(const Admission *admission, LaneKind kind) {
    while (kind < LANE_COUNT && !admission->lanes[kind].free_slots)
        kind++;
    return kind;
}

static bool fail_closed(Job *job) {
    return job_fail(job, FAULT_BUSY, NOWHERE,
                    "the server stopped before this was done (--drain-timeout); try again");
}

static bool enter(Admission *admission, Ticket *ticket) {
    if (admission->closed)
        return fail_closed(ticket->job);
    Lane *lane = &admission->lanes[ticket->lane];
    if (lane->free_slots) {
        take_slot(admission, ticket, ticket->lane);
        ticket->state = TICKET_CALLED;
    } else if (admission->counts.waiting < admission->settings->queue) {
        TAILQ_INSERT_TAIL(&lane->waiting, ticket, link);
        admission->counts.waiting++;
        ticket->state = TICKET_WAITING;
    } else {
        return job_fail(ticket->job, FAULT_BUSY, NOWHERE,
                        "the queue of %zu requests is full (--queue); try again shortly",
                        admission->settings->queue);
    }
    ticket->since = clock_seconds();
    pthread_cond_init(&ticket->called, NULL);
    return true;
}

bool admission_join(Admission *admission, Ticket *ticket, size_t body_size) {
    pthread_mutex_lock(&admission->lock);
    if (ticket->lane == LANE_SHORT && body_size > BULKY_BYTES)
        ticket->lane = ticket->next_lane = LANE_BULKY;
    bool entered = enter(admission, ticket);
    pthread_mutex_unlock(&admission->lock);
    return entered;
}

bool admission_wait(Admission *admission, Ticket *ticket) {
    pthread_mutex_lock(&admission->lock);
    while (ticket->state == TICKET_WAITING && !ticket->job->failed)
        pthread_cond_wait(&ticket->called, &admission->lock);
    double now = clock_seconds();
    ticket->waited += now - ticket->since;
    bool runs = !ticket->job->failed;
    if (runs) {
        ticket->state = TICKET_RUNNING;
        ticket->since = now;
        pthread_getcpuclockid(pthread_self(), &ticket->clock);
        ticket->clock_start = cpu_seconds(ticket->clock);
        ticket->mark = (Position){.phase = PHASE_COUNT};
    }
    pthread_mutex_unlock(&admission->lock);
    return runs;
}

bool admission_leave(Admission *admission, Ticket *ticket) {
    pthread_mutex_lock(&admission->lock);
    if (ticket->state == TICKET_WAITING)
        leave_queue(admission, ticket);
    else
        give_up_slot(admission, ticket);
    ticket->state = TICKET_OUTSIDE;
    bool set_aside =
        ticket->next_lane != ticket->lane && ticket->job->problem.fault == FAULT_CANCELLED;
    ticket->lane = ticket->next_lane;
    pthread_cond_destroy(&ticket->called);
    pthread_mutex_unlock(&admission->lock);
    return set_aside;
}

bool admission_position(Admission *admission, Ticket *ticket, Position *position) {
    pthread_mutex_lock(&admission->lock);
    bool waits = ticket->state == TICKET_WAITING;
    if (ticket->state == TICKET_RUNNING)
        *position = position_of(ticket->job);
    else if (ticket->state != TICKET_OUTSIDE)
        *position = (Position){0};
    pthread_mutex_unlock(&admission->lock);
    return waits;
}

AdmissionCounts admission_counts(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    AdmissionCounts counts = admission->counts;
    pthread_mutex_unlock(&admission->lock);
    return counts;
}

/* The CPU time that the rest of the job's phase will take at its pace so far; NaN if unknown. */
static double seconds_left(Ticket *ticket, double spent) {
    Position now = position_of(ticket->job), mark = ticket->mark;
    if (now.phase != mark.phase || now.total != mark.total || now.done < mark.done) {
        ticket->mark = now;
        ticket->spent_at_mark = spent;
        return NAN;
    }
    double watched = spent - ticket->spent_at_mark;
    if (watched < GLANCE_SECONDS || !now.total || now.total < now.done)
        return NAN;
    return watched * (double)(now.total - now.done) / fmax(1, (double)(now.done - mark.done));
}

static void check_lane(Admission *admission, Ticket *ticket) {
    double spent = cpu_seconds(ticket->clock) - ticket->clock_start;
    double left = seconds_left(ticket, spent), expected = spent + fmax(left, 0);
    if (expected <= admission->lanes[ticket->lane].allowance)
        return;

    LaneKind fitting = expected > admission->lanes[LANE_MEDIUM].allowance ? LANE_LONG : LANE_MEDIUM;
    LaneKind roomy = lane_with_room(admission, fitting);
    if (roomy < LANE_COUNT) {
        give_up_slot(admission, ticket);
        take_slot(admission, ticket, roomy);
        return;
    }
    bool nearly_done = ticket->mark.phase == PHASE_RENDER && left < spent / 2;
    if (!nearly_done) {
        ticket->next_lane = fitting;
        admission->counts.set_aside++;
        job_fail(ticket->job, FAULT_CANCELLED, NOWHERE, "the request was set aside");
    }
}

static bool has_hung_up(int socket) {
    return poll(&(struct pollfd){.fd = socket, .events = POLLRDHUP}, 1, 0) > 0;
}

static void check(Admission *admission, Ticket *ticket) {
    const Settings *settings = admission->settings;
    Job *job = ticket->job;
    double age = clock_seconds() - ticket->since;
    if (job->failed)
        return;
    if (admission->closed)
        fail_closed(job);
    else if (has_hung_up(ticket->socket))
        job_fail(job, FAULT_CANCELLED, NOWHERE, "the client closed its side of the connection");
    else if (ticket->state == TICKET_WAITING && age > settings->queue_timeout)
        job_fail(job, FAULT_BUSY, NOWHERE,
                 "the request waited %g s for its turn (--queue-timeout); try again shortly",
                 settings->queue_timeout);
    else if (ticket->state == TICKET_RUNNING && age > settings->time_limit)
        job_fail(job, FAULT_TIME, NOWHERE,
                 "this takes longer than the time limit of %g s; ask for fewer pixels or samples, "
                 "or raise --time-limit",
                 settings->time_limit);
    else if (ticket->state == TICKET_RUNNING)
        check_lane(admission, ticket);
    if (job->failed)
        pthread_cond_signal(&ticket->called);
}

void admission_watch(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    for (Lane *lane = admission->lanes; lane < admission->lanes + LANE_COUNT; lane++) {
        for (Ticket *ticket = TAILQ_FIRST(&lane->running), *next; ticket; ticket = next) {
            next = TAILQ_NEXT(ticket, link); /* the check may move it */
            check(admission, ticket);
        }
        for (Ticket *ticket = TAILQ_FIRST(&lane->waiting); ticket;
             ticket = TAILQ_NEXT(ticket, link))
            check(admission, ticket);
    }
    pthread_mutex_unlock(&admission->lock);
}

void admission_close(Admission *admission) {
    pthread_mutex_lock(&admission->lock);
    admission->closed = true;
    pthread_mutex_unlock(&admission->lock);
}
