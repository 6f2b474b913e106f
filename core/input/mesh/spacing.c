#include "input/mesh/spacing.h"

#include <stdlib.h>

#include "input/mesh/builder.h"
#include "input/mesh/point_grid.h"

enum { SAMPLES = 31, NEIGHBORS = 4 };

typedef struct {
    LIST(Vec3) points;
    double near[SAMPLES], far[SAMPLES];
} SpacingSurvey;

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
    SpacingSurvey *survey = context;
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
    SpacingSurvey survey = {0};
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

bool points_thin(Job *job, const Vec3 *points, size_t count, size_t most, double *cell,
                 PointList *kept) {
    most = count < most ? count : most;
    if (!list_reserve(job, kept, most + 1))
        return false;
    for (int round = 1;; round++) {
        PointGrid grid;
        if (!point_grid_start(job, most, *cell, &grid))
            return false;
        kept->count = 0;
        for (size_t i = 0, slot; i < count && kept->count <= most; i++) {
            if (i % MESH_RUN == 0 && !job_continues(job))
                return false;
            if (is_finite(points[i]) && point_grid_add(&grid, points[i], &slot))
                kept->items[kept->count++] = (uint32_t)i;
        }
        job_free(job, grid.slots);
        if (kept->count <= most)
            return true;
        *cell *= pow(1.25, round);
    }
}
