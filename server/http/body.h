/* A request's body, and later its reply, in memory that counts against its job.
 *
 * A body is charged as it arrives, so that a length which is only promised reserves nothing. The
 * bodies of requests that aren't running share half of the budget, which leaves the rest for work.
 * The first bytes of each are exempt, so that large uploads can't shut out small ones. */
#pragma once

#include "base/bytes.h"
#include "settings.h"

typedef struct {
    size_t limit, exempt;
    atomic_size_t used;
} BodyShare;

typedef struct {
    BodyShare *share;
    char *data;
    size_t size, capacity;
    size_t shared; /* its part of the share */
} Body;

void body_share_begin(BodyShare *share, const Settings *settings);

/* Prepares for a body of this size. False if it would not fit as things stand. */
bool body_expect(Job *job, Body *body, size_t size);
bool body_append(Job *job, Body *body, Bytes more);

/* Takes the body out of the share when its request starts to run. */
void body_leave_share(Body *body);

void body_clear(Job *job, Body *body);

/* Begins the job anew. Of its memory only the body stays. */
void body_restart_job(Job *job, const Body *body);

static inline Bytes body_bytes(const Body *body) {
    return (Bytes){body->data, body->size};
}
