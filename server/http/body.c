#include "http/body.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

void body_share_begin(BodyShare *share, const Settings *settings) {
    *share = (BodyShare){.limit = settings->max_memory / 2,
                         .exempt = settings->max_memory / 4 / settings->max_connections};
    body_cache_begin(&share->cache, settings);
}

Body body_empty(BodyShare *share) {
    return (Body){.share = share, .file = -1};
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

bool body_expect(Job *job, Body *body, size_t size) {
    BodyShare *share = body->share;
    size_t used = share->used;
    if (!job_could_charge(job, size))
        return false;
    if (used && size > share->exempt && used + size - share->exempt > share->limit)
        return fail_for_now(job);
    body->cached = body_cache_borrow(&share->cache, size);
    if (body->cached)
        body->file = body->cached->file;
    return true;
}

bool body_append(Job *job, Body *body, Bytes more) {
    size_t size = body->size + more.size;
    if (!claim(job, body, size) || !job_charge(job, more.size))
        return false;
    if (body->file < 0)
        body->file = memfd_create("body", MFD_CLOEXEC);
    if (pwrite(body->file, more.data, more.size, (off_t)body->size) != (ssize_t)more.size) {
        job_refund(job, more.size);
        return fail_for_now(job);
    }
    body->share->resident += more.size;
    body->size = size;
    return true;
}

void body_leave_share(Body *body) {
    body->share->used -= body->shared;
    body->shared = 0;
}

void body_clear(Job *job, Body *body) {
    body_leave_share(body);
    if (body->cached)
        body_cache_return(&body->share->cache, body->cached);
    else if (body->file >= 0)
        close(body->file);
    body->share->resident -= body->size;
    job_refund(job, body->size);
    *body = body_empty(body->share);
}
