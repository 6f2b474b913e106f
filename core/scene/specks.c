/* Faces are sorted into shells about the median vertex, each twice as wide as the one before.
 * Specks lie beyond several empty shells, are few, and would be too small to see in a frame that
 * held them. */
#include "scene/specks.h"

#include <stdlib.h>

#include "scene/extent.h"

enum {
    SAMPLES = 127,
    SHELLS = 128,
    EMPTY_SHELLS = 3,
    FAR_BEYOND = 10,
    FACES_A_CHECKPOINT = 1 << 14
};

#define MOST_FACES 0.25 /* of the body's */
#define MOST_AREA 1e-3  /* of their distance squared */

/* A face counts in the shell of its farthest corner. */
typedef struct {
    double faces, area;
    bool has_corners;
} Shell;

typedef struct {
    Vec3 center;
    double radius; /* of the first shell, which holds most corners */
    Shell shells[SHELLS];
} SpeckSurvey;

static const Mesh *mesh_of(const Scene *scene, const Shape *shape) {
    return &scene->meshes.items[shape->mesh];
}

static Vec3 corner_of(const Scene *scene, const Shape *shape, size_t triangle, size_t corner) {
    const Mesh *mesh = mesh_of(scene, shape);
    Vec3 own = vec3_from_floats(mesh->positions[mesh->triangles[triangle].at[corner]].at);
    return affine_point(&shape->to_world, vec3_add(own, mesh->origin));
}

static double distance_between(Vec3 a, Vec3 b) {
    return fmax(fabs(a.x - b.x), fmax(fabs(a.y - b.y), fabs(a.z - b.z)));
}

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(double values[SAMPLES], double share) {
    qsort(values, SAMPLES, sizeof *values, by_value);
    return values[(size_t)(share * SAMPLES)];
}

static void sample_body(const Scene *scene, size_t faces, SpeckSurvey *survey) {
    Vec3 points[SAMPLES];
    double values[SAMPLES];
    const Shape *shape = scene->shapes.items;
    for (size_t i = 0, before = 0; i < SAMPLES; i++) {
        size_t face = i * faces / SAMPLES;
        while (face - before >= mesh_of(scene, shape)->triangle_count)
            before += mesh_of(scene, shape++)->triangle_count;
        points[i] = corner_of(scene, shape, face - before, i % 3);
    }
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < SAMPLES; i++)
            values[i] = points[i].at[axis];
        survey->center.at[axis] = quantile(values, 0.5);
    }
    for (size_t i = 0; i < SAMPLES; i++)
        values[i] = distance_between(points[i], survey->center);
    survey->radius = quantile(values, 0.7);
}

static bool fill_shells(Job *job, const Scene *scene, const Shape *shape, SpeckSurvey *survey) {
    for (size_t t = 0; t < mesh_of(scene, shape)->triangle_count; t++) {
        if (t % FACES_A_CHECKPOINT == 0 && !job_continues(job))
            return false;
        Vec3 corners[3];
        int farthest = 0;
        for (size_t i = 0; i < 3; i++) {
            corners[i] = corner_of(scene, shape, t, i);
            double radii = distance_between(corners[i], survey->center) / survey->radius;
            int shell = radii < 1 ? 0 : radii < 0x1p120 ? ilogb(radii) + 1 : SHELLS - 1;
            survey->shells[shell].has_corners = true;
            farthest = shell > farthest ? shell : farthest;
        }
        Vec3 across =
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        survey->shells[farthest].faces++;
        survey->shells[farthest].area += vec3_length(across) / 2;
    }
    return true;
}

/* Faces with more area than the body, such as a long cord, are specks only from very far. */
static bool body_ends_at(const SpeckSurvey *survey, int last) {
    Shell inner = {0}, outer = {0};
    int nearest = SHELLS;
    for (int i = SHELLS - 1; i >= 0; i--) {
        const Shell *shell = &survey->shells[i];
        Shell *sum = i > last ? &outer : &inner;
        sum->faces += shell->faces;
        sum->area += shell->area;
        nearest = i > last && shell->has_corners ? i : nearest;
        if (i > last && shell->area > MOST_AREA * pow(ldexp(survey->radius, i), 2))
            return false;
    }
    return outer.faces > 0 && nearest - last > EMPTY_SHELLS &&
           outer.faces <= MOST_FACES * inner.faces &&
           (outer.area <= inner.area || nearest - last > FAR_BEYOND);
}

bool scene_find_specks(Job *job, Scene *scene) {
    Bounds all = bounds_empty();
    size_t faces = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        all = bounds_join(all, shape_bounds(scene, &scene->shapes.items[i]));
        faces += mesh_of(scene, &scene->shapes.items[i])->triangle_count;
    }
    if (!faces || faces > job->limits.max_primitives) /* instances, which would take too long */
        return true;
    SpeckSurvey survey = {0};
    sample_body(scene, faces, &survey);
    double reach =
        fmax(distance_between(all.low, survey.center), distance_between(all.high, survey.center));
    if (survey.radius == 0 || reach < ldexp(survey.radius, EMPTY_SHELLS))
        return true;
    for (size_t i = 0; i < scene->shapes.count; i++)
        if (!fill_shells(job, scene, &scene->shapes.items[i], &survey))
            return false;
    for (int last = 0; last < SHELLS && !scene->has_specks; last++) {
        double radius = ldexp(survey.radius, last + 1);
        Vec3 half = vec3(radius, radius, radius);
        scene->body = (Bounds){vec3_sub(survey.center, half), vec3_add(survey.center, half)};
        scene->has_specks = survey.shells[last].has_corners && body_ends_at(&survey, last);
    }
    return true;
}
