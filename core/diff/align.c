#include "diff/align.h"

#include "scene/extent.h"
#include "scene/frustum.h"

enum { DIRECTIONS = 16 };

/* Another convention must fit this much better than a likelier one. */
static const double ADVANTAGE = 0.5;

/* How far a scene reaches in directions all around, as the map would place it. */
static bool outline_of(Job *job, const Scene *scene, const Affine *map, double reach[DIRECTIONS]) {
    Vec3 directions[DIRECTIONS];
    for (size_t i = 0; i < DIRECTIONS; i++)
        directions[i] = affine_transposed(map, vec3_on_sphere(i, DIRECTIONS));
    for (size_t i = 0; i < DIRECTIONS; i += DIRECTIONS_AT_ONCE)
        if (!scene_support(job, scene, vec3(0, 0, 0), directions + i, reach + i))
            return false;
    return true;
}

typedef struct {
    size_t turn_count, scale_count;
    Affine turns[4]; /* the likeliest first */
    double scales[2];
} Conventions;

/* A file without a unit is read as in the other's, or else as in millimetres. */
static Conventions conventions_for(const Scene *before, const Scene *after) {
    double from = before->model.unit, to = after->model.unit;
    double ratio = (from ? from : 1e-3) / (to ? to : 1e-3);
    Affine stand = scene_axes(before), theirs = scene_axes(after), lay = affine_inverse(&theirs);
    bool converted = before->model.format != after->model.format;
    return (Conventions){.turn_count = converted ? 4 : 1 + (before->up != after->up),
                         .scale_count = 1 + (converted && ratio != 1),
                         .turns = {affine_identity(), affine_compose(&lay, &stand),
                                   affine_rotation(90, vec3(1, 0, 0)),
                                   affine_rotation(-90, vec3(1, 0, 0))},
                         .scales = {from && to ? ratio : 1, from && to ? 1 : ratio}};
}

static Affine convention(const Conventions *allowed, size_t index) {
    double scale = allowed->scales[index / allowed->turn_count];
    Affine scaling = affine_scaling(vec3(scale, scale, scale));
    return affine_compose(&scaling, &allowed->turns[index % allowed->turn_count]);
}

static bool choose_map(Job *job, const Scene *before, const Scene *after, Affine *best) {
    Conventions allowed = conventions_for(before, after);
    size_t count = allowed.turn_count * allowed.scale_count;
    double wanted[DIRECTIONS], reach[DIRECTIONS], least = INFINITY;
    Affine same = affine_identity();
    *best = convention(&allowed, 0);
    if (count == 1 || !outline_of(job, after, &same, wanted))
        return job_continues(job);
    for (size_t i = 0; i < count; i++) {
        Affine map = convention(&allowed, i);
        if (!outline_of(job, before, &map, reach))
            return false;
        double misfit = 1e-4 * vec3_length(bounds_size(after->bounds));
        for (size_t k = 0; k < DIRECTIONS; k++)
            misfit += fabs(reach[k] - wanted[k]);
        if (misfit < ADVANTAGE * least) {
            least = misfit;
            *best = map;
        }
    }
    return true;
}

bool scenes_align(Job *job, Scene *before, const Scene *after) {
    Affine map;
    if (!choose_map(job, before, after, &map))
        return false;
    for (size_t i = 0; i < before->shapes.count; i++)
        before->shapes.items[i].to_world = affine_compose(&map, &before->shapes.items[i].to_world);
    before->up = after->up;
    return scene_bounds(job, before, &before->bounds);
}
