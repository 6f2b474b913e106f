/* Each lane tries one plane on a sample of the boxes and keeps the bounds of both its sides, so
 * there are no bins to clear or sweep. */
#include "trace/kernel/split.h"

enum {
    PLANES = 16,
    MIN_SAMPLES = 16,
    MAX_SAMPLES_A_SPLIT = 256,
    MAX_HEURISTIC_DEPTH = BVH_MAX_DEPTH - 32, /* then ranges are halved by count */
    BOXES_A_CHECKPOINT = 1 << 18,
};

typedef struct {
    const Box *boxes;
    uint32_t count, step;
} BoxSample;

BoxRange range_of(Box *boxes, uint32_t count, uint32_t depth) {
    BoxRange range = {{quad_all(INFINITY), quad_all(-INFINITY)}, {0}, boxes, count, depth};
    for (uint32_t i = 0; i < count; i++) {
        range.bounds.low = quad_min(range.bounds.low, boxes[i].low);
        range.bounds.high = quad_max(range.bounds.high, boxes[i].high);
        range.largest = quad_max(range.largest, boxes[i].high - boxes[i].low);
    }
    return range;
}

static BoxSample sample_of(const BoxRange *range) {
    uint32_t wanted = MIN_SAMPLES + range->count / 32;
    uint32_t step = range->count / (wanted < MAX_SAMPLES_A_SPLIT ? wanted : MAX_SAMPLES_A_SPLIT);
    step = step < 2 ? 1 : (step - 1) | 1; /* an odd step doesn't beat with a mesh's rows */
    return (BoxSample){range->boxes + step / 2, range->count / step, step};
}

static Box centers_of(BoxSample sample) {
    Box centers = {quad_all(INFINITY), quad_all(-INFINITY)};
    for (size_t i = 0; i < sample.count; i++) {
        Quad center = sample.boxes[i * sample.step].low + sample.boxes[i * sample.step].high;
        centers.low = quad_min(centers.low, center);
        centers.high = quad_max(centers.high, center);
    }
    return centers;
}

INLINE Lanes on_axis(Vec v, Ints axis) {
    return pick(equal_int(axis, splat_int(0)), v.x, pick(equal_int(axis, splat_int(1)), v.y, v.z));
}

typedef struct {
    Vec low, high;
} SideBounds;

INLINE void side_add(SideBounds *side, Mask lanes, Vec low, Vec high) {
    side->low = vec_pick(lanes, vec_min(side->low, low), side->low);
    side->high = vec_pick(lanes, vec_max(side->high, high), side->high);
}

INLINE Lanes side_area(SideBounds side) {
    return half_areas(vec_sub(side.high, side.low));
}

static Lanes costs_of(BoxSample sample, Ints axis, Lanes place) {
    SideBounds left = {vec_of(splat(INFINITY)), vec_of(splat(-INFINITY))}, right = left;
    Lanes left_count = ZERO, all = splat((float)sample.count);
    for (size_t i = 0; i < sample.count; i++) {
        const Box *box = &sample.boxes[i * sample.step];
        Vec low = vec_of_quad(&box->low), high = vec_of_quad(&box->high);
        Mask goes_left = less(on_axis(vec_add(low, high), axis), place);
        side_add(&left, goes_left, low, high);
        side_add(&right, ~goes_left, low, high);
        left_count = pick(goes_left, left_count + 1, left_count);
    }
    Lanes cost = side_area(left) * left_count + side_area(right) * (all - left_count);
    return pick(positive(left_count) & less(left_count, all), cost, splat(INFINITY));
}

/* Centres are kept doubled: low + high. If no plane parts the sample, the one returned has nothing
 * on its left. */
static SplitPlane best_plane(const BoxRange *range) {
    /* Middles come first, as the first of equal costs wins. */
    static const int32_t axes[PLANES] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0};
    static const float shares[PLANES] = {.5f,  .5f,  .5f,  .35f, .35f, .35f, .65f, .65f,
                                         .65f, .18f, .18f, .18f, .82f, .82f, .82f, 1};
    BoxSample sample = sample_of(range);
    Box centers = centers_of(sample);
    SplitPlane best = {0, -INFINITY};
    float least = INFINITY;
    for (int i = 0; i < PLANES; i += LANES) {
        Ints axis = (Ints)load(axes + i);
        Lanes low = on_axis(vec_of_quad(&centers.low), axis);
        Lanes place = low + (on_axis(vec_of_quad(&centers.high), axis) - low) * load(shares + i);
        Lanes costs = costs_of(sample, axis, place);
        float cost = least_lane(costs);
        if (cost < least) {
            int lane = first_lane(equal(costs, splat(cost)));
            best = (SplitPlane){axis[lane], place[lane]};
            least = cost;
        }
    }
    return best;
}

/* Lomuto's partition, without a branch to mispredict. */
INLINE void sort_box(Box *boxes, size_t index, size_t *left_count, bool goes_left) {
    Box box = boxes[index];
    boxes[index] = boxes[*left_count];
    boxes[*left_count] = box;
    *left_count += goes_left;
}

static size_t part_by_plane(Job *job, const BoxRange *range, SplitPlane plane) {
    Box *boxes = range->boxes;
    size_t left = 0;
    for (size_t i = 0; i < range->count && (i == 0 || job_continues(job));) {
        size_t end = range->count - i < BOXES_A_CHECKPOINT ? range->count : i + BOXES_A_CHECKPOINT;
        for (; i < end; i++)
            sort_box(boxes, i, &left,
                     boxes[i].low[plane.axis] + boxes[i].high[plane.axis] < plane.place);
    }
    return left;
}

/* A floor among a million small triangles escapes the sample, and no plane would set it apart. */
static size_t part_by_size(const BoxRange *range) {
    float large = box_half_area(range->bounds) / 4;
    if (range->count <= 4 || half_area(range->largest) <= large)
        return 0;
    size_t left = 0;
    for (size_t i = 0; i < range->count; i++)
        sort_box(range->boxes, i, &left, box_half_area(range->boxes[i]) > large);
    return left <= range->count / 4 ? left : 0;
}

BoxRange range_split(Job *job, BoxRange *range) {
    size_t left = 0;
    if (range->count > 2 && range->depth < MAX_HEURISTIC_DEPTH) {
        left = part_by_size(range);
        left = left ? left : part_by_plane(job, range, best_plane(range));
    }
    if (left == 0 || left == range->count)
        left = range->count / 2;
    BoxRange right = range_of(range->boxes + left, range->count - (uint32_t)left, range->depth + 1);
    *range = range_of(range->boxes, (uint32_t)left, range->depth + 1);
    return right;
}
