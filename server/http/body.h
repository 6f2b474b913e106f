/* A request's body, in a file in memory that a worker can map. It counts against the request's job.
 *
 * A body is charged as it arrives, so that a length which is only promised reserves nothing. The
 * bodies of requests that aren't running share half of the budget, which leaves the rest for work.
 * The first bytes of each are exempt, so that large uploads can't shut out small ones. */
#pragma once

#include "base/bytes.h"
#include "http/body_cache.h"

typedef struct {
    size_t limit, exempt;
    atomic_size_t used;
    atomic_size_t resident; /* all bodies, in the share or not */
    BodyCache cache;
} BodyShare;

typedef struct {
    BodyShare *share;
    int file;           /* -1 while it is empty */
    CachedBody *cached; /* the owner of that file, or NULL */
    size_t size;
    size_t shared; /* its part of the share */
} Body;

void body_share_begin(BodyShare *share, const Settings *settings);

Body body_empty(BodyShare *share);

/* Prepares for a body of just this size, or of any if that is 0. False if it would not fit as
 * things stand. */
bool body_expect(Job *job, Body *body, size_t size);
bool body_append(Job *job, Body *body, Bytes more);

/* Takes the body out of the share when its request starts to run. */
void body_leave_share(Body *body);

void body_clear(Job *job, Body *body);
