/* Keeps the files of a few large bodies for the next ones, since filling fresh pages and freeing
 * them takes three times as long as the upload itself. They stay within a sixty-fourth of the
 * budget, and go after a second without use. */
#pragma once

#include "settings.h"

enum { CACHED_BODIES = 8 };

typedef struct {
    int file;
    size_t size; /* 0 if this slot is empty */
    bool is_lent;
    double idle_since;
} CachedBody;

typedef struct {
    pthread_mutex_t lock;
    size_t room;
    CachedBody slots[CACHED_BODIES];
} BodyCache;

void body_cache_begin(BodyCache *cache, const Settings *settings);

/* Lends a file of exactly this size, or returns NULL. It holds an earlier request's bytes, so no
 * worker may see it until all of them are overwritten. */
CachedBody *body_cache_borrow(BodyCache *cache, size_t size);
void body_cache_return(BodyCache *cache, CachedBody *body);

/* Closes the files that have been idle for long enough. */
void body_cache_tend(BodyCache *cache);

size_t body_cache_idle_bytes(BodyCache *cache);
