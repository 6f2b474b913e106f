#include "diff/twins.h"

#include "base/hash.h"
#include "base/pool.h"

enum { FACES_A_TASK = 1 << 14, PREFETCH_AHEAD = 16 };

typedef struct {
    Job *job;
    Revision *revisions;
    float cells_a_unit;
    uint64_t seed;
    uint64_t *hashes[2]; /* of each face; never 0 */
} Matcher;

static uint64_t hash_face(const Matcher *matcher, const Revision *revision, uint32_t face) {
    uint64_t sum = swatch_hash((Swatch){&revision->appearance, face});
    for (int i = 0; i < 3; i++) {
        /* The offset makes it positive, and keeps round numbers away from the cells' walls. */
        Quad place = quad_of(revision->soup.faces[face].at[i]) * matcher->cells_a_unit + 32768.37f;
        QuadBits cell = __builtin_convertvector(quad_min(place, quad_all(1e9f)), QuadBits);
        sum += hash_mix(hash_mix(matcher->seed, (uint64_t)cell[0] << 32 | (uint32_t)cell[1]),
                        (uint32_t)cell[2]);
    }
    return hash_mix(matcher->seed, sum) | 1;
}

static void hash_faces(void *context, size_t side, size_t worker) {
    (void)worker;
    const Matcher *matcher = context;
    const Revision *revision = &matcher->revisions[side];
    for (uint32_t i = 0;
         i < revision->soup.count && (i % FACES_A_TASK || job_continues(matcher->job)); i++)
        matcher->hashes[side][i] = hash_face(matcher, revision, i);
}

static uint64_t *slot_for(uint64_t *table, size_t mask, uint64_t hash) {
    size_t at = hash >> 1 & mask;
    while (table[at] && table[at] != hash)
        at = (at + 1) & mask;
    return &table[at];
}

static void look_up_faces(void *context, size_t side, size_t worker) {
    (void)worker;
    const Matcher *matcher = context;
    const Revision *own = &matcher->revisions[side];
    const uint64_t *ours = matcher->hashes[side], *theirs = matcher->hashes[!side];
    size_t their_count = matcher->revisions[!side].soup.count, mask = 1;
    while (mask < their_count + their_count / 2)
        mask = 2 * mask + 1;
    uint64_t *table = job_calloc(matcher->job, mask + 1, sizeof *table);
    for (size_t i = 0; table && i < their_count; i++) {
        __builtin_prefetch(&table[theirs[i + PREFETCH_AHEAD] >> 1 & mask]);
        *slot_for(table, mask, theirs[i]) = theirs[i];
    }
    for (size_t i = 0; table && i < own->soup.count; i++) {
        __builtin_prefetch(&table[ours[i + PREFETCH_AHEAD] >> 1 & mask]);
        own->has_twin[i] = *slot_for(table, mask, ours[i]);
    }
    job_free(matcher->job, table);
}

bool twins_find(Job *job, Revision revisions[2], double tolerance) {
    Matcher matcher = {job, revisions, (float)(2 / tolerance), .seed = hash_seed(revisions)};
    for (int side = 0; side < 2; side++) {
        size_t count = revisions[side].soup.count;
        matcher.hashes[side] = job_calloc(job, count + PREFETCH_AHEAD, sizeof(uint64_t));
        revisions[side].has_twin = job_alloc(job, count, sizeof(bool));
    }
    bool done = job_continues(job) && job_parallel(job, 2, hash_faces, &matcher) &&
                job_parallel(job, 2, look_up_faces, &matcher);
    job_free(job, matcher.hashes[0]);
    job_free(job, matcher.hashes[1]);
    return done;
}
