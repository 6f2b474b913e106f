#include "input/asset/up_axis.h"

#include "scene/extent.h"

/* How near a model's lowest point must be to 0, as a share of its size, for it to stand there. */
#define STANDING_MARGIN 0.02

static bool stands_on(Bounds bounds, int axis) {
    return fabs(bounds.low.at[axis]) <= STANDING_MARGIN * bounds_size(bounds).at[axis];
}

static bool guess_z_up(const Scene *scene) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->shapes.count; i++)
        bounds = bounds_join(bounds, shape_bounds(scene, &scene->shapes.items[i]));
    return bounds_size(bounds).z > 0 && stands_on(bounds, 2) && !stands_on(bounds, 1);
}

/* A scene has y up, unless all it does is to show one model in the studio. */
bool choose_z_up(const Import *import, const Asset *sole) {
    const Scene *scene = import->scene;
    if (import->options->up != UP_AUTO)
        return import->options->up == UP_Z;
    if (!sole || !(import->lone_model || (scene->studio && !scene->has_camera)))
        return false;
    return sole->up == UP_AUTO ? guess_z_up(scene) : sole->up == UP_Z;
}
