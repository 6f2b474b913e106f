#include "input/mesh/one_ring.h"

#include <string.h>

#include "base/hash.h"

enum { MAX_FACES_AT_EDGE = 8 };

/* Two faces of one smoothing group, that are the two sides of one surface. */
static const double BACK_TO_BACK_COSINE = -0.999;

/* Fans are a union-find forest whose links also say whether the winding turns over. */
static uint32_t find_fan(Wedge *wedges, uint32_t at, bool *reversed) {
    while (wedges[at].fan != at) {
        Wedge *wedge = &wedges[at];
        const Wedge *parent = &wedges[wedge->fan];
        wedge->reversed ^= parent->reversed;
        *reversed ^= wedge->reversed;
        at = wedge->fan = parent->fan;
    }
    return at;
}

/* Triangles of like winding run along their common edge in opposite directions. That, and not the
 * angle, tells a reversed neighbour from the far side of a sharp blade. */
static void join_if_smooth(Wedge *wedges, Spoke first, Spoke second) {
    uint32_t a = first.wedge_side / 2, b = second.wedge_side / 2;
    bool reversed = first.wedge_side % 2 == second.wedge_side % 2;
    double cosine = vec3_dot(wedges[a].normal, wedges[b].normal);
    double least = wedges[a].group == SMOOTH_TO_CREASE ? CREASE_COSINE : BACK_TO_BACK_COSINE;
    if (wedges[a].group != wedges[b].group || (reversed ? -cosine : cosine) < least)
        return;
    a = find_fan(wedges, a, &reversed);
    b = find_fan(wedges, b, &reversed);
    if (a != b) {
        wedges[b].fan = a;
        wedges[b].reversed = reversed;
    }
}

/* `spokes` is a hash table by point, which keeps the first few spokes to each. */
static void add_spoke(OneRing *ring, size_t mask, Spoke spoke) {
    size_t met = 0;
    for (size_t at = hash_mix(ring->seed, spoke.point); met < MAX_FACES_AT_EDGE; at++) {
        Spoke *slot = &ring->spokes.items[at & mask];
        if (slot->point == NO_INDEX) {
            *slot = spoke;
            return;
        }
        if (slot->point == spoke.point) {
            join_if_smooth(ring->wedges.items, *slot, spoke);
            met++;
        }
    }
}

static bool join_wedges(Job *job, OneRing *ring) {
    size_t slots = 32;
    while (slots < 4 * ring->wedges.count)
        slots *= 2;
    if (!list_reserve(job, &ring->spokes, slots))
        return false;
    memset(ring->spokes.items, 0xff, slots * sizeof(Spoke));
    if (!ring->seed)
        ring->seed = hash_seed(ring);
    for (uint32_t i = 0; i < ring->wedges.count; i++) {
        if (!ring_continues(job, i))
            return false;
        Wedge *wedge = &ring->wedges.items[i];
        wedge->fan = i;
        wedge->reversed = false;
        wedge->fan_normal = vec3(0, 0, 0);
        add_spoke(ring, slots - 1, (Spoke){wedge->rim[0], 2 * i});
        add_spoke(ring, slots - 1, (Spoke){wedge->rim[1], 2 * i + 1});
    }
    return true;
}

static void sum_fans(Wedge *wedges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool reversed = false;
        wedges[i].fan = find_fan(wedges, i, &reversed);
        wedges[i].reversed = reversed;
        Vec3 share = vec3_scale(wedges[i].normal, reversed ? -wedges[i].weight : wedges[i].weight);
        Vec3 *sum = &wedges[wedges[i].fan].fan_normal;
        *sum = vec3_add(*sum, share);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (wedges[i].fan != i)
            continue;
        double length = vec3_length(wedges[i].fan_normal);
        wedges[i].fan_normal =
            length > 0 ? vec3_scale(wedges[i].fan_normal, 1 / length) : wedges[i].normal;
    }
}

/* At the tip of a cone, gentle steps lead all the way round, and their mean fits no face. */
static bool fits_fan(const Wedge *wedge, Vec3 fan_normal) {
    return wedge->group != SMOOTH_TO_CREASE ||
           fabs(vec3_dot(wedge->normal, fan_normal)) >= CREASE_COSINE;
}

static void release_misfits(Wedge *wedges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        wedges[i].alone = !fits_fan(&wedges[i], wedges[wedges[i].fan].fan_normal);
}

bool ring_split(Job *job, OneRing *ring) {
    if (!join_wedges(job, ring))
        return false;
    sum_fans(ring->wedges.items, ring->wedges.count);
    release_misfits(ring->wedges.items, ring->wedges.count);
    return true;
}

void ring_free(Job *job, OneRing *ring) {
    job_free(job, ring->wedges.items);
    job_free(job, ring->spokes.items);
}
