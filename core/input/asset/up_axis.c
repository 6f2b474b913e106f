#include "input/asset/up_axis.h"

#include "scene/extent.h"
#include "scene/specks.h"

/* As shares of a model's size: how near to 0 its lowest point must be for it to stand there, and
 * its middle for it to be centred. Things that hang on a wall are centred in x too, so y tells
 * more. */
#define STANDING_MARGIN 0.05
#define CENTRED_IN_X 0.25
#define CENTRED_IN_Y 0.1

/* Of surveyed land, in metres. */
#define LEAST_SURVEY_WIDTH 20.0
#define MOST_SURVEY_RELIEF 0.35
#define LEAST_NORTHING 1e4
enum { LEAST_SURVEY_FACES = 200 };

const char *find_z_up_exporter(Bytes text) {
    static const char *const NAMES[] = {
        "3D Builder", "FreeCAD", "OpenSCAD",       "PrusaSlicer",    "Tinkercad",
        "Max2Obj",    "Pix4D",   "RealityCapture", "ContextCapture", "OpenDroneMap"};
    for (size_t i = 0; text.size && i < COUNT_OF(NAMES); i++)
        if (memmem(text.data, text.size, NAMES[i], strlen(NAMES[i])))
            return NAMES[i];
    return NULL;
}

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
    done = done && scene_find_specks(job, &alone) && scene_simplify_hulls(job, &alone) &&
           scene_bounds(job, &alone, bounds);
    job_free(job, alone.shapes.items);
    return done;
}

static bool stands_on(Bounds bounds, int axis) {
    return fabs(bounds.low.at[axis]) <= STANDING_MARGIN * bounds_size(bounds).at[axis];
}

static bool is_centred(Bounds bounds, int axis, double margin) {
    return fabs(bounds_center(bounds).at[axis]) <= margin * bounds_size(bounds).at[axis];
}

/* It has a map's coordinates, or is wide and low and lies at some altitude. */
static bool is_survey(const Asset *asset, Bounds bounds) {
    Vec3 size = bounds_size(bounds), center = bounds_center(bounds);
    double width = fmin(size.x, size.y);
    size_t faces = 0;
    for (size_t i = 0; i < asset->meshes.count; i++)
        faces += asset->meshes.items[i].triangle_count;
    return (fabs(center.y) > fmax(LEAST_NORTHING, 10 * size.y) &&
            fabs(center.z) < LEAST_NORTHING) ||
           (width >= LEAST_SURVEY_WIDTH && size.z < MOST_SURVEY_RELIEF * width &&
            fabs(center.z) > size.z && faces >= LEAST_SURVEY_FACES);
}

/* Tipping over a model that has y up is the worse mistake, so z takes strong evidence. */
static bool has_z_up(const Asset *asset, Bounds bounds) {
    if (bounds_size(bounds).z == 0)
        return false;
    if (asset->exporter && find_z_up_exporter(bytes_of(asset->exporter)))
        return !stands_on(bounds, 1) || stands_on(bounds, 2);
    return (stands_on(bounds, 2) && is_centred(bounds, 0, CENTRED_IN_X) &&
            is_centred(bounds, 1, CENTRED_IN_Y)) ||
           (is_survey(asset, bounds) && (!stands_on(bounds, 1) || stands_on(bounds, 0)));
}

bool asset_up_axis(Job *job, const Asset *asset, UpAxis *up) {
    Bounds bounds;
    *up = asset->up;
    if (*up != UP_AUTO)
        return true;
    if (!asset_bounds(job, asset, affine_identity(), &bounds))
        return false;
    *up = has_z_up(asset, bounds) ? UP_Z : UP_Y;
    return true;
}
