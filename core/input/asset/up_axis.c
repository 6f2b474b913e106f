#include "input/asset/up_axis.h"

#include "scene/extent.h"

/* How near a model's lowest point must be to 0, as a share of its size, for it to stand there. */
#define STANDING_MARGIN 0.02

bool asset_bounds(Job *job, const Asset *asset, Affine turn, Bounds *bounds) {
    Scene alone = {.meshes = {.items = asset->meshes.items, .count = asset->meshes.count}};
    bool done = list_reserve(job, &alone.shapes, asset->instances.count);
    for (size_t i = 0; done && i < asset->instances.count; i++) {
        const AssetInstance *instance = &asset->instances.items[i];
        alone.shapes.items[alone.shapes.count++] =
            (Shape){.kind = SHAPE_MESH,
                    .to_world = affine_compose(&turn, &instance->to_model),
                    .mesh = instance->mesh};
    }
    done = done && scene_simplify_hulls(job, &alone) && scene_bounds(job, &alone, bounds);
    job_free(job, alone.shapes.items);
    return done;
}

static bool stands_on(Bounds bounds, int axis) {
    return fabs(bounds.low.at[axis]) <= STANDING_MARGIN * bounds_size(bounds).at[axis];
}

bool asset_up_axis(Job *job, const Asset *asset, UpAxis *up) {
    Bounds bounds;
    *up = asset->up;
    if (*up != UP_AUTO)
        return true;
    if (!asset_bounds(job, asset, affine_identity(), &bounds))
        return false;
    *up = bounds_size(bounds).z > 0 && stands_on(bounds, 2) && !stands_on(bounds, 1) ? UP_Z : UP_Y;
    return true;
}

/* A scene has y up, unless all it does is to show one model in the studio. */
bool choose_up_axis(const Import *import, const Asset *sole, UpAxis *up) {
    const Scene *scene = import->scene;
    bool shows_model = sole && (import->lone_model || (scene->studio && !scene->has_camera));
    if (import->options->up == UP_AUTO && shows_model)
        return asset_up_axis(import->job, sole, up);
    *up = import->options->up == UP_AUTO ? UP_Y : import->options->up;
    return true;
}
