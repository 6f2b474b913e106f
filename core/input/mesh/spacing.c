#include "input/mesh/spacing.h"

#include <stdlib.h>

#include "base/hash.h"
#include "input/mesh/builder.h"

enum { SAMPLES = 31, NEIGHBORS = 4 };

typedef struct {
    LIST(Vec3) points;
    double near[SAMPLES], far[SAMPLES];
} Survey;

static bool is_finite(Vec3 point) {
    return isfinite(vec3_dot(point, point));
}

static double squared_distance(Vec3 a, Vec3 b) {
    return vec3_dot(vec3_sub(a, b), vec3_sub(a, b));
}

static size_t scatter(size_t index, size_t range) {
    return hash_mix(hash_mix(1, index), range) % range;
}

/* Repeats of a point count once. */
static double neighbor_distance(const Vec3 *points, size_t count, Vec3 center) {
    Vec3 nearest[NEIGHBORS];
    double limit = INFINITY;
    int found = 0;
    for (const Vec3 *point = points; point < points + count; point++) {
        double distance = squared_distance(*point, center);
        if (distance >= limit)
            continue;
        bool repeats = distance == 0;
        for (int i = 0; i < found; i++)
            repeats |= squared_distance(*point, nearest[i]) == 0;
        if (repeats)
            continue;
        int place = found < NEIGHBORS ? found++ : NEIGHBORS - 1;
        for (; place && squared_distance(nearest[place - 1], center) > distance; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = *point;
        if (found == NEIGHBORS)
            limit = squared_distance(nearest[NEIGHBORS - 1], center);
    }
    return found ? sqrt(squared_distance(nearest[found - 1], center)) : 0;
}

static void measure_sample(void *context, size_t sample, size_t worker) {
    (void)worker;
    Survey *survey = context;
    const Vec3 *points = survey->points.items;
    size_t count = survey->points.count;
    Vec3 center = points[scatter(sample, count)], other = points[scatter(SAMPLES + sample, count)];
    survey->near[sample] = neighbor_distance(points, count, center);
    survey->far[sample] = fmax(survey->near[sample], sqrt(squared_distance(center, other)));
}

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median(double samples[SAMPLES]) {
    qsort(samples, SAMPLES, sizeof *samples, compare_doubles);
    return samples[SAMPLES / 2];
}

bool points_spacing(Job *job, const Vec3 *points, size_t count, size_t most, Spacing *spacing) {
    Survey survey = {0};
    size_t strata = count < most ? count : most;
    if (!list_reserve(job, &survey.points, strata))
        return false;
    for (size_t i = 0; i < strata; i++) {
        size_t begin = i * count / strata, end = (i + 1) * count / strata;
        Vec3 point = points[begin + scatter(i, end - begin)];
        if (is_finite(point))
            survey.points.items[survey.points.count++] = point;
    }
    if (survey.points.count && !job_parallel(job, SAMPLES, measure_sample, &survey))
        return false;
    job_free(job, survey.points.items);
    *spacing = (Spacing){median(survey.near), median(survey.far)};
    return true;
}

/* The occupied cells, each known by its hash alone. 0 is a free slot. */
typedef struct {
    uint64_t *slots;
    size_t mask;
    uint64_t seed;
    double cells_per_unit;
} Grid;

/* Returns whether the point's cell was free. */
static bool occupy(const Grid *grid, Vec3 point) {
    uint64_t key = grid->seed;
    for (int axis = 0; axis < 3; axis++) {
        double cell = floor(point.at[axis] * grid->cells_per_unit) + 0.5;
        uint64_t bits;
        memcpy(&bits, &cell, sizeof bits);
        key = hash_mix(key, bits ^ bits >> 32);
    }
    key |= (uint64_t)1 << 63;
    size_t slot = key & grid->mask;
    while (grid->slots[slot] && grid->slots[slot] != key)
        slot = (slot + 1) & grid->mask;
    bool was_free = !grid->slots[slot];
    grid->slots[slot] = key;
    return was_free;
}

bool points_thin(Job *job, const Vec3 *points, size_t count, size_t most, double *cell,
                 PointList *kept) {
    most = count < most ? count : most;
    size_t slots = (size_t)4 << (63 - __builtin_clzll(most | 1));
    Grid grid = {job_alloc(job, slots, sizeof(uint64_t)), slots - 1, hash_seed(kept), 0};
    if (!grid.slots || !list_reserve(job, kept, most + 1))
        return false;
    for (int round = 1;; round++) {
        memset(grid.slots, 0, slots * sizeof *grid.slots);
        grid.cells_per_unit = 1 / *cell;
        kept->count = 0;
        for (size_t i = 0; i < count && kept->count <= most; i++) {
            if (i % MESH_RUN == 0 && !job_continues(job))
                return false;
            if (is_finite(points[i]) && occupy(&grid, points[i]))
                kept->items[kept->count++] = (uint32_t)i;
        }
        if (kept->count <= most)
            break;
        *cell *= pow(1.25, round);
    }
    job_free(job, grid.slots);
    return true;
}
