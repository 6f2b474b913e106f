/* Cuts a flat outline into triangles by clipping ears (Meisters 1975). */
#pragma once

#include "input/mesh/point_tree.h"

typedef struct {
    uint16_t previous, next;
    bool clipped, queued;
} EarCorner;

/* Working memory for clip_ears. It needs no clearing. */
typedef struct {
    const Vec2 *points;
    EarCorner corners[MAX_POLYGON_CORNERS];
    uint32_t corners_left, some_corner;
    Corners *next_cut;

    /* A ring of the corners that may have become ears. */
    uint16_t queue[MAX_POLYGON_CORNERS];
    uint32_t queue_head, queue_tail;

    PointTree blockers; /* the corners that aren't convex are marked: only they can spoil an ear */
} EarClipper;

/* Whether the outline turns left at every corner. */
bool outline_is_convex(const Vec2 *points, uint32_t count);

/* Writes count - 2 triangles that cover a counter-clockwise outline. It may touch itself, as along
 * a bridge to a hole, and may repeat corners. If it crosses itself, the cover is approximate. */
void clip_ears(EarClipper *clipper, const Vec2 *points, uint32_t count, Corners *cuts);
