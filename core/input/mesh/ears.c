#include "input/mesh/ears.h"

/* Where no ear is left, the outline crosses itself. It gets this many fresh looks. */
enum { MAX_ROUNDS = 8 };

typedef struct {
    const EarClipper *clipper;
    Vec2 a, b, c; /* b is the tip */
} Ear;

bool outline_is_convex(const Vec2 *points, uint32_t count) {
    for (uint32_t a = count - 2, b = count - 1, c = 0; c < count; a = b, b = c++)
        if (side(points[a], points[b], points[c]) <= 0)
            return false;
    return true;
}

static Ear ear_at(const EarClipper *clipper, uint32_t tip) {
    const EarCorner *corner = &clipper->corners[tip];
    const Vec2 *points = clipper->points;
    return (Ear){clipper, points[corner->previous], points[tip], points[corner->next]};
}

static bool is_convex(const Ear *ear) {
    return side(ear->a, ear->b, ear->c) > 0;
}

/* A repeated corner, or one where the outline doubles back. A corner on a straight edge is neither:
 * it stays, so that no crack opens towards the face next door. */
static bool is_spike(const Ear *ear) {
    Vec2 a = ear->a, b = ear->b, c = ear->c;
    return side(a, b, c) == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0;
}

static bool opens_towards(const Ear *ear, Vec2 p) {
    return side(ear->a, ear->b, p) >= 0 && side(ear->b, ear->c, p) >= 0;
}

/* Where the outline touches itself, the tip has a twin. That is in the way only if both its edges
 * run into the ear; at the end of a bridge they don't. */
static bool spoils_ear(const void *context, uint32_t corner) {
    const Ear *ear = context;
    Ear other = ear_at(ear->clipper, corner);
    return !same_point(other.b, ear->b) ||
           (opens_towards(ear, other.a) && opens_towards(ear, other.c));
}

static void enqueue(EarClipper *clipper, uint32_t corner) {
    if (!clipper->corners[corner].queued)
        clipper->queue[clipper->queue_tail++ % MAX_POLYGON_CORNERS] = corner;
    clipper->corners[corner].queued = true;
}

static void cut_off(EarClipper *clipper, uint32_t tip) {
    EarCorner *corner = &clipper->corners[tip];
    *clipper->next_cut++ = (Corners){{corner->previous, tip, corner->next}};
    corner->clipped = true;
    point_tree_mark(&clipper->blockers, tip, false);
    clipper->corners[corner->previous].next = corner->next;
    clipper->corners[corner->next].previous = corner->previous;
    clipper->corners_left--;
    clipper->some_corner = corner->next;

    uint32_t neighbours[] = {corner->previous, corner->next};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        Ear ear = ear_at(clipper, neighbours[i]);
        point_tree_mark(&clipper->blockers, neighbours[i], !is_convex(&ear));
        enqueue(clipper, neighbours[i]);
    }
}

/* Cuts off spikes from here on, until `calm` corners in a row are none. Spikes must go before the
 * next ear does, since a bend in a strip of no width would pass for one. */
static void cut_spikes(EarClipper *clipper, uint32_t corner, uint32_t calm) {
    while (calm && clipper->corners_left > 2) {
        Ear ear = ear_at(clipper, corner);
        if (is_spike(&ear)) {
            cut_off(clipper, corner);
            corner = clipper->corners[corner].previous;
            calm = calm < 2 ? 2 : calm + 1;
        } else {
            corner = clipper->corners[corner].next;
            calm--;
        }
    }
}

static void clip_round(EarClipper *clipper) {
    for (uint32_t i = 0; i < clipper->blockers.count; i += 2) /* every other first: fewer slivers */
        enqueue(clipper, i);
    for (uint32_t i = 1; i < clipper->blockers.count; i += 2)
        enqueue(clipper, i);
    while (clipper->queue_head != clipper->queue_tail && clipper->corners_left > 2) {
        uint32_t tip = clipper->queue[clipper->queue_head++ % MAX_POLYGON_CORNERS];
        EarCorner *corner = &clipper->corners[tip];
        corner->queued = false;
        if (corner->clipped || clipper->blockers.marked[tip])
            continue;
        Ear ear = ear_at(clipper, tip);
        if (!point_tree_finds(&clipper->blockers,
                              &(PointQuery){ear.a, ear.b, ear.c, spoils_ear, &ear})) {
            cut_off(clipper, tip);
            cut_spikes(clipper, corner->previous, 2);
        }
    }
}

static void begin(EarClipper *clipper, const Vec2 *points, uint32_t count, Corners *cuts) {
    clipper->points = points;
    clipper->corners_left = count;
    clipper->some_corner = clipper->queue_head = clipper->queue_tail = 0;
    clipper->next_cut = cuts;
    for (uint32_t i = 0; i < count; i++) {
        clipper->corners[i] =
            (EarCorner){.previous = (i ? i : count) - 1, .next = i + 1 < count ? i + 1 : 0};
        Ear ear = ear_at(clipper, i);
        clipper->blockers.marked[i] = !is_convex(&ear);
    }
    point_tree_build(&clipper->blockers, points, count);
}

void clip_ears(EarClipper *clipper, const Vec2 *points, uint32_t count, Corners *cuts) {
    begin(clipper, points, count, cuts);
    cut_spikes(clipper, 0, count);
    for (int round = 0; round < MAX_ROUNDS && clipper->corners_left > 2; round++) {
        uint32_t before = clipper->corners_left;
        clip_round(clipper);
        if (clipper->corners_left == before)
            cut_off(clipper, clipper->some_corner);
    }
    while (clipper->corners_left > 2)
        cut_off(clipper, clipper->some_corner);
}
