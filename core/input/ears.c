#include "input/ears.h"

/* Where no ear is left, the outline crosses itself. It gets this many fresh looks. */
enum { MAX_ROUNDS = 8 };

static const Box2 NO_BOX = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

typedef struct {
    Point2 a, b, c; /* b is the tip */
    Box2 box;
} Ear;

/* Positive if p is left of the line from a to b. */
static double side(Point2 a, Point2 b, Point2 p) {
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static bool same_point(Point2 a, Point2 b) {
    return a.x == b.x && a.y == b.y;
}

static Box2 box_join(Box2 a, Box2 b) {
    return (Box2){
        {a.low.x < b.low.x ? a.low.x : b.low.x, a.low.y < b.low.y ? a.low.y : b.low.y},
        {a.high.x > b.high.x ? a.high.x : b.high.x, a.high.y > b.high.y ? a.high.y : b.high.y}};
}

static Box2 box_with(Box2 box, Point2 p) {
    return box_join(box, (Box2){p, p});
}

bool outline_is_convex(const Point2 *points, uint32_t count) {
    for (uint32_t a = count - 2, b = count - 1, c = 0; c < count; a = b, b = c++)
        if (side(points[a], points[b], points[c]) <= 0)
            return false;
    return true;
}

static Ear ear_at(const EarClipper *clipper, uint32_t tip) {
    const EarCorner *corner = &clipper->corners[tip];
    Point2 a = clipper->points[corner->previous], b = clipper->points[tip];
    Point2 c = clipper->points[corner->next];
    return (Ear){a, b, c, box_with(box_with((Box2){a, a}, b), c)};
}

static bool is_convex(const Ear *ear) {
    return side(ear->a, ear->b, ear->c) > 0;
}

/* A repeated corner, or one where the outline doubles back. A corner on a straight edge is neither:
 * it stays, so that no crack opens towards the face next door. */
static bool is_spike(const Ear *ear) {
    Point2 a = ear->a, b = ear->b, c = ear->c;
    return side(a, b, c) == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0;
}

static void fit_leaf(EarClipper *clipper, uint32_t node) {
    Box2 box = NO_BOX;
    uint32_t first = (node - clipper->leaf_count) * CORNERS_PER_LEAF;
    for (uint32_t i = first; i < first + CORNERS_PER_LEAF && i < clipper->corner_count; i++)
        if (clipper->corners[i].blocks)
            box = box_with(box, clipper->points[i]);
    clipper->boxes[node] = box;
}

static void fit_branch(EarClipper *clipper, uint32_t node) {
    clipper->boxes[node] = box_join(clipper->boxes[2 * node], clipper->boxes[2 * node + 1]);
}

static void set_blocking(EarClipper *clipper, uint32_t corner, bool blocks) {
    if (clipper->corners[corner].blocks == blocks)
        return;
    clipper->corners[corner].blocks = blocks;
    uint32_t node = clipper->leaf_count + corner / CORNERS_PER_LEAF;
    fit_leaf(clipper, node);
    while (node /= 2)
        fit_branch(clipper, node);
}

static bool box_reaches_left_of(Box2 box, Point2 a, Point2 b) {
    Point2 leftmost = {b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y};
    return side(a, b, leftmost) >= 0;
}

static bool box_meets_ear(Box2 box, const Ear *ear) {
    return box.low.x <= ear->box.high.x && box.high.x >= ear->box.low.x &&
           box.low.y <= ear->box.high.y && box.high.y >= ear->box.low.y &&
           box_reaches_left_of(box, ear->c, ear->a) && box_reaches_left_of(box, ear->a, ear->b) &&
           box_reaches_left_of(box, ear->b, ear->c);
}

/* The twin of one of the ear's own corners, at the end of a bridge, is not in its way. */
static bool point_blocks_ear(Point2 p, const Ear *ear) {
    return box_meets_ear((Box2){p, p}, ear) && !same_point(p, ear->a) && !same_point(p, ear->b) &&
           !same_point(p, ear->c);
}

static bool is_blocked(const EarClipper *clipper, uint32_t node, const Ear *ear) {
    if (!box_meets_ear(clipper->boxes[node], ear))
        return false;
    if (node < clipper->leaf_count)
        return is_blocked(clipper, 2 * node, ear) || is_blocked(clipper, 2 * node + 1, ear);
    uint32_t first = (node - clipper->leaf_count) * CORNERS_PER_LEAF;
    for (uint32_t i = first; i < first + CORNERS_PER_LEAF && i < clipper->corner_count; i++)
        if (clipper->corners[i].blocks && point_blocks_ear(clipper->points[i], ear))
            return true;
    return false;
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
    set_blocking(clipper, tip, false);
    clipper->corners[corner->previous].next = corner->next;
    clipper->corners[corner->next].previous = corner->previous;
    clipper->corners_left--;
    clipper->some_corner = corner->next;

    uint32_t neighbours[] = {corner->previous, corner->next};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        Ear ear = ear_at(clipper, neighbours[i]);
        set_blocking(clipper, neighbours[i], !is_convex(&ear));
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
    for (uint32_t i = 0; i < clipper->corner_count; i += 2) /* every other first: fewer slivers */
        enqueue(clipper, i);
    for (uint32_t i = 1; i < clipper->corner_count; i += 2)
        enqueue(clipper, i);
    while (clipper->queue_head != clipper->queue_tail && clipper->corners_left > 2) {
        uint32_t tip = clipper->queue[clipper->queue_head++ % MAX_POLYGON_CORNERS];
        EarCorner *corner = &clipper->corners[tip];
        corner->queued = false;
        if (corner->clipped || corner->blocks)
            continue;
        Ear ear = ear_at(clipper, tip);
        if (!is_blocked(clipper, 1, &ear)) {
            cut_off(clipper, tip);
            cut_spikes(clipper, corner->previous, 2);
        }
    }
}

static void begin(EarClipper *clipper, const Point2 *points, uint32_t count, Corners *cuts) {
    clipper->points = points;
    clipper->corners_left = clipper->corner_count = count;
    clipper->some_corner = clipper->queue_head = clipper->queue_tail = 0;
    clipper->next_cut = cuts;
    for (uint32_t i = 0; i < count; i++) {
        clipper->corners[i] =
            (EarCorner){.previous = (i ? i : count) - 1, .next = i + 1 < count ? i + 1 : 0};
        Ear ear = ear_at(clipper, i);
        clipper->corners[i].blocks = !is_convex(&ear);
    }
    for (clipper->leaf_count = 1; clipper->leaf_count * CORNERS_PER_LEAF < count;)
        clipper->leaf_count *= 2;
    for (uint32_t node = 2 * clipper->leaf_count - 1; node > 0; node--)
        (node < clipper->leaf_count ? fit_branch : fit_leaf)(clipper, node);
}

void clip_ears(EarClipper *clipper, const Point2 *points, uint32_t count, Corners *cuts) {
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
