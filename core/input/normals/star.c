#include "input/normals/star.h"

#include <string.h>

#include "base/hash.h"

enum { MAX_FACES_AT_EDGE = 8 };

/* Two faces of one smoothing group, that are the two sides of one surface. */
static const double BACK_TO_BACK_COSINE = -0.999;

/* Sheets are a union-find forest whose links also say whether the winding turns over. */
static uint32_t find_sheet(Wedge *wedges, uint32_t at, bool *reversed) {
    while (wedges[at].sheet != at) {
        Wedge *wedge = &wedges[at];
        const Wedge *parent = &wedges[wedge->sheet];
        wedge->reversed ^= parent->reversed;
        *reversed ^= wedge->reversed;
        at = wedge->sheet = parent->sheet;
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
    a = find_sheet(wedges, a, &reversed);
    b = find_sheet(wedges, b, &reversed);
    if (a != b) {
        wedges[b].sheet = a;
        wedges[b].reversed = reversed;
    }
}

/* `spokes` is a hash table by point, which keeps the first few spokes to each. */
static void add_spoke(Star *star, size_t mask, Spoke spoke) {
    size_t met = 0;
    for (size_t at = hash_mix(star->seed, spoke.point); met < MAX_FACES_AT_EDGE; at++) {
        Spoke *slot = &star->spokes.items[at & mask];
        if (slot->point == NO_INDEX) {
            *slot = spoke;
            return;
        }
        if (slot->point == spoke.point) {
            join_if_smooth(star->wedges.items, *slot, spoke);
            met++;
        }
    }
}

static bool join_wedges(Job *job, Star *star) {
    size_t slots = 32;
    while (slots < 4 * star->wedges.count)
        slots *= 2;
    if (!list_reserve(job, &star->spokes, slots))
        return false;
    memset(star->spokes.items, 0xff, slots * sizeof(Spoke));
    if (!star->seed)
        star->seed = hash_seed(star);
    for (uint32_t i = 0; i < star->wedges.count; i++) {
        if (!star_continues(job, i))
            return false;
        Wedge *wedge = &star->wedges.items[i];
        wedge->sheet = i;
        wedge->reversed = false;
        wedge->sheet_normal = vec3(0, 0, 0);
        add_spoke(star, slots - 1, (Spoke){wedge->rim[0], 2 * i});
        add_spoke(star, slots - 1, (Spoke){wedge->rim[1], 2 * i + 1});
    }
    return true;
}

static void sum_sheets(Wedge *wedges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        bool reversed = false;
        wedges[i].sheet = find_sheet(wedges, i, &reversed);
        wedges[i].reversed = reversed;
        Vec3 share = vec3_scale(wedges[i].normal, reversed ? -wedges[i].weight : wedges[i].weight);
        Vec3 *sum = &wedges[wedges[i].sheet].sheet_normal;
        *sum = vec3_add(*sum, share);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (wedges[i].sheet != i)
            continue;
        double length = vec3_length(wedges[i].sheet_normal);
        wedges[i].sheet_normal =
            length > 0 ? vec3_scale(wedges[i].sheet_normal, 1 / length) : wedges[i].normal;
    }
}

/* At the tip of a cone, gentle steps lead all the way round, and their mean fits no face. */
static bool fits_sheet(const Wedge *wedge, Vec3 sheet_normal) {
    return wedge->group != SMOOTH_TO_CREASE ||
           fabs(vec3_dot(wedge->normal, sheet_normal)) >= CREASE_COSINE;
}

static void release_misfits(Wedge *wedges, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        wedges[i].alone = !fits_sheet(&wedges[i], wedges[wedges[i].sheet].sheet_normal);
}

bool star_split(Job *job, Star *star) {
    if (!join_wedges(job, star))
        return false;
    sum_sheets(star->wedges.items, star->wedges.count);
    release_misfits(star->wedges.items, star->wedges.count);
    return true;
}

void star_free(Job *job, Star *star) {
    job_free(job, star->wedges.items);
    job_free(job, star->spokes.items);
}
