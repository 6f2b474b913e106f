#include "http/body.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void body_share_begin(BodyShare *share, const Settings *settings) {
    *share = (BodyShare){.limit = settings->max_memory / 2,
                         .exempt = settings->max_memory / 4 / settings->max_connections};
}

static bool fail_for_now(Job *job) {
    return job_fail(job, FAULT_BUSY, NOWHERE,
                    "other uploads hold the memory just now (--max-memory); try again shortly");
}

/* Grows the body's part of the share to suit this size. A body alone may pass the limit. */
static bool claim(Job *job, Body *body, size_t size) {
    BodyShare *share = body->share;
    if (size <= share->exempt + body->shared)
        return true;
    size_t more = size - share->exempt - body->shared;
    size_t used = atomic_fetch_add(&share->used, more) + more;
    body->shared += more;
    return used <= share->limit || used == body->shared || fail_for_now(job);
}

static bool reserve(Job *job, Body *body, size_t capacity) {
    char *data = realloc(body->data, capacity);
    if (!data)
        return fail_for_now(job);
    body->data = data;
    body->capacity = capacity;
    return true;
}

bool body_expect(Job *job, Body *body, size_t size) {
    if (!job_charge(job, size))
        return false;
    job_refund(job, size);
    bool fits = claim(job, body, size);
    body_leave_share(body);
    return fits && (!size || reserve(job, body, size));
}

bool body_append(Job *job, Body *body, Bytes more) {
    size_t size = body->size + more.size;
    if (!claim(job, body, size) || !job_charge(job, more.size))
        return false;
    if (size > body->capacity && !reserve(job, body, size + body->size)) {
        job_refund(job, more.size);
        return false;
    }
    memcpy(body->data + body->size, more.data, more.size);
    body->size = size;
    return true;
}

void body_leave_share(Body *body) {
    body->share->used -= body->shared;
    body->shared = 0;
}

void body_clear(Job *job, Body *body) {
    body_leave_share(body);
    free(body->data);
    job_refund(job, body->size);
    *body = (Body){.share = body->share};
}

void body_restart_job(Job *job, const Body *body) {
    job->bytes_held -= body->size; /* so that ending the job leaves the body in the budget */
    job_end(job);
    job_begin(job, job->budget, job->pool, job->limits);
    job->bytes_held = body->size;
}
