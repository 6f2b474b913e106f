/* Each lane tries one plane on a sample of the boxes and keeps the bounds of both its sides, so
 * there are no bins to clear or sweep. */
#include "trace/kernel/split.h"

enum {
    PLANES = 16,
    MIN_SAMPLES = 16,
    MAX_SAMPLES_A_CUT = 256,
    MAX_HEURISTIC_DEPTH = BVH_MAX_DEPTH - 32, /* then runs are halved by count */
    BOXES_A_CHECKPOINT = 1 << 18,
};

typedef struct {
    const Box *boxes;
    uint32_t count, step;
} Sample;

Run run_of(Box *boxes, uint32_t count, uint32_t depth) {
    Run run = {{quad_all(INFINITY), quad_all(-INFINITY)}, {0}, boxes, count, depth};
    for (uint32_t i = 0; i < count; i++) {
        run.bounds.low = quad_min(run.bounds.low, boxes[i].low);
        run.bounds.high = quad_max(run.bounds.high, boxes[i].high);
        run.largest = quad_max(run.largest, boxes[i].high - boxes[i].low);
    }
    return run;
}

static Sample sample_of(const Run *run) {
    uint32_t wanted = MIN_SAMPLES + run->count / 32;
    uint32_t step = run->count / (wanted < MAX_SAMPLES_A_CUT ? wanted : MAX_SAMPLES_A_CUT);
    step = step < 2 ? 1 : (step - 1) | 1; /* an odd step doesn't beat with a mesh's rows */
    return (Sample){run->boxes + step / 2, run->count / step, step};
}

static Box centers_of(Sample sample) {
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
} Side;

INLINE void side_add(Side *side, Mask lanes, Vec low, Vec high) {
    side->low = vec_pick(lanes, vec_min(side->low, low), side->low);
    side->high = vec_pick(lanes, vec_max(side->high, high), side->high);
}

INLINE Lanes side_area(Side side) {
    return half_areas(vec_sub(side.high, side.low));
}

static Lanes costs_of(Sample sample, Ints axis, Lanes place) {
    Side left = {vec_of(splat(INFINITY)), vec_of(splat(-INFINITY))}, right = left;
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
static Plane best_plane(const Run *run) {
    /* Middles come first, as the first of equal costs wins. */
    static const int32_t axes[PLANES] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0};
    static const float shares[PLANES] = {.5f,  .5f,  .5f,  .35f, .35f, .35f, .65f, .65f,
                                         .65f, .18f, .18f, .18f, .82f, .82f, .82f, 1};
    Sample sample = sample_of(run);
    Box centers = centers_of(sample);
    Plane best = {0, -INFINITY};
    float least = INFINITY;
    for (int i = 0; i < PLANES; i += LANES) {
        Ints axis = (Ints)load(axes + i);
        Lanes low = on_axis(vec_of_quad(&centers.low), axis);
        Lanes place = low + (on_axis(vec_of_quad(&centers.high), axis) - low) * load(shares + i);
        Lanes costs = costs_of(sample, axis, place);
        float cost = least_lane(costs);
        if (cost < least) {
            int lane = first_lane(equal(costs, splat(cost)));
            best = (Plane){axis[lane], place[lane]};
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

static size_t part_by_plane(Job *job, const Run *run, Plane plane) {
    Box *boxes = run->boxes;
    size_t left = 0;
    for (size_t i = 0; i < run->count && (i == 0 || job_continues(job));) {
        size_t end = run->count - i < BOXES_A_CHECKPOINT ? run->count : i + BOXES_A_CHECKPOINT;
        for (; i < end; i++)
            sort_box(boxes, i, &left,
                     boxes[i].low[plane.axis] + boxes[i].high[plane.axis] < plane.place);
    }
    return left;
}

/* A floor among a million small triangles escapes the sample, and no plane would set it apart. */
static size_t part_by_size(const Run *run) {
    float large = box_half_area(run->bounds) / 4;
    if (run->count <= 4 || half_area(run->largest) <= large)
        return 0;
    size_t left = 0;
    for (size_t i = 0; i < run->count; i++)
        sort_box(run->boxes, i, &left, box_half_area(run->boxes[i]) > large);
    return left <= run->count / 4 ? left : 0;
}

Run run_split(Job *job, Run *run) {
    size_t left = 0;
    if (run->count > 2 && run->depth < MAX_HEURISTIC_DEPTH) {
        left = part_by_size(run);
        left = left ? left : part_by_plane(job, run, best_plane(run));
    }
    if (left == 0 || left == run->count)
        left = run->count / 2;
    Run right = run_of(run->boxes + left, run->count - (uint32_t)left, run->depth + 1);
    *run = run_of(run->boxes, (uint32_t)left, run->depth + 1);
    return right;
}
