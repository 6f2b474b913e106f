#include "input/mesh/one_ring.h"

#include <string.h>

#include "base/hash.h"

enum { MAX_FACES_AT_EDGE = 8 };

/* Two faces of one smoothing group, that are the two sides of one surface. */
static const double BACK_TO_BACK_COSINE = -0.999;

static bool is_smooth(const Wedge *a, const Wedge *b, double cosine, float breadth) {
    if (a->group != SMOOTH_TO_CREASE)
        return a->group == b->group && cosine >= BACK_TO_BACK_COSINE;
    return a->group == b->group && cosine >= CREASE_COSINE &&
           (cosine >= BROAD_CREASE_COSINE || breadth <= half_angle_sine(cosine));
}

/* Triangles of like winding run along their common edge in opposite directions. That, and not the
 * angle, tells a reversed neighbour from the far side of a sharp blade. */
static void join_if_smooth(OneRing *ring, Spoke first, Spoke second) {
    const Wedge *wedges = ring->wedges.items;
    uint32_t a = first.wedge_side / 2, b = second.wedge_side / 2;
    bool reversed = first.wedge_side % 2 == second.wedge_side % 2;
    double cosine = vec3_dot(wedges[a].normal, wedges[b].normal);
    float breadth =
        fmaxf(wedges[a].breadth[first.wedge_side % 2], wedges[b].breadth[second.wedge_side % 2]);
    if (!is_smooth(&wedges[a], &wedges[b], reversed ? -cosine : cosine, breadth))
        return;
    a = link_root(ring->fans.items, a, &reversed);
    b = link_root(ring->fans.items, b, &reversed);
    if (a != b)
        ring->fans.items[b] = (FaceLink){.parent = a, .reversed = reversed};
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
            join_if_smooth(ring, *slot, spoke);
            met++;
        }
    }
}

static bool join_wedges(Job *job, OneRing *ring) {
    size_t slots = 32;
    while (slots < 4 * ring->wedges.count)
        slots *= 2;
    if (!list_reserve(job, &ring->spokes, slots) ||
        !list_reserve(job, &ring->fans, ring->wedges.count))
        return false;
    memset(ring->spokes.items, 0xff, slots * sizeof(Spoke));
    if (!ring->seed)
        ring->seed = hash_seed(ring);
    for (uint32_t i = 0; i < ring->wedges.count; i++) {
        if (!ring_continues(job, i))
            return false;
        Wedge *wedge = &ring->wedges.items[i];
        ring->fans.items[i] = (FaceLink){.parent = i};
        wedge->fan_normal = vec3(0, 0, 0);
        add_spoke(ring, slots - 1, (Spoke){wedge->rim[0], 2 * i});
        add_spoke(ring, slots - 1, (Spoke){wedge->rim[1], 2 * i + 1});
    }
    return true;
}

static void sum_fans(Wedge *wedges, const FaceLink *fans, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Vec3 share =
            vec3_scale(wedges[i].normal, fans[i].reversed ? -wedges[i].weight : wedges[i].weight);
        Vec3 *sum = &wedges[fans[i].parent].fan_normal;
        *sum = vec3_add(*sum, share);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (fans[i].parent != i)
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

bool ring_split(Job *job, OneRing *ring) {
    Wedge *wedges = ring->wedges.items;
    uint32_t count = (uint32_t)ring->wedges.count;
    if (!join_wedges(job, ring))
        return false;
    links_flatten(ring->fans.items, count);
    sum_fans(wedges, ring->fans.items, count);
    for (uint32_t i = 0; i < count; i++)
        wedges[i].alone = !fits_fan(&wedges[i], wedges[ring->fans.items[i].parent].fan_normal);
    return true;
}

void ring_free(Job *job, OneRing *ring) {
    job_free(job, ring->wedges.items);
    job_free(job, ring->fans.items);
    job_free(job, ring->spokes.items);
}
