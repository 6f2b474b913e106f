#include "http/body_cache.h"

#include <sys/mman.h>
#include <unistd.h>

enum { SMALLEST_CACHED = 128 << 10 };

static const double IDLE_SECONDS = 1;

void body_cache_begin(BodyCache *cache, const Settings *settings) {
    *cache = (BodyCache){.lock = PTHREAD_MUTEX_INITIALIZER, .room = settings->max_memory / 64};
}

static size_t distance(size_t a, size_t b) {
    return a > b ? a - b : b - a;
}

/* The free slot that needs the fewest pages added or dropped. Called with the lock held. */
static CachedBody *best_slot(BodyCache *cache, size_t size) {
    CachedBody *best = NULL;
    for (CachedBody *slot = cache->slots; slot < cache->slots + CACHED_BODIES; slot++)
        if (!slot->is_lent && size <= cache->room + slot->size &&
            (!best || distance(slot->size, size) < distance(best->size, size)))
            best = slot;
    return best;
}

/* Returns the slot's file, for closing once the lock is released. */
static int vacate(BodyCache *cache, CachedBody *slot) {
    int file = slot->file;
    cache->room += slot->size;
    *slot = (CachedBody){0};
    return file;
}

CachedBody *body_cache_borrow(BodyCache *cache, size_t size) {
    if (size < SMALLEST_CACHED)
        return NULL;
    pthread_mutex_lock(&cache->lock);
    CachedBody *slot = best_slot(cache, size);
    if (slot) {
        int file = slot->size ? vacate(cache, slot) : memfd_create("body", MFD_CLOEXEC);
        *slot = (CachedBody){.file = file, .size = size, .is_lent = true};
        cache->room -= size;
    }
    pthread_mutex_unlock(&cache->lock);
    if (!slot || ftruncate(slot->file, (off_t)size) == 0)
        return slot;
    pthread_mutex_lock(&cache->lock);
    close(vacate(cache, slot));
    pthread_mutex_unlock(&cache->lock);
    return NULL;
}

void body_cache_return(BodyCache *cache, CachedBody *body) {
    pthread_mutex_lock(&cache->lock);
    body->is_lent = false;
    body->idle_since = clock_seconds();
    pthread_mutex_unlock(&cache->lock);
}

void body_cache_tend(BodyCache *cache) {
    for (CachedBody *slot = cache->slots; slot < cache->slots + CACHED_BODIES; slot++) {
        pthread_mutex_lock(&cache->lock);
        bool is_stale =
            slot->size && !slot->is_lent && clock_seconds() - slot->idle_since > IDLE_SECONDS;
        int file = is_stale ? vacate(cache, slot) : -1;
        pthread_mutex_unlock(&cache->lock);
        if (file >= 0) {
            close(file);
            return; /* one at a time, since the monitor has deadlines to keep */
        }
    }
}

size_t body_cache_idle_bytes(BodyCache *cache) {
    size_t bytes = 0;
    pthread_mutex_lock(&cache->lock);
    for (const CachedBody *slot = cache->slots; slot < cache->slots + CACHED_BODIES; slot++)
        bytes += slot->is_lent ? 0 : slot->size;
    pthread_mutex_unlock(&cache->lock);
    return bytes;
}
