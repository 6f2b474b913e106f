#include "scene/viewpoints.h"

#include "scene/extent.h"

enum { TURNTABLE_VIEWS = 24 };
enum { RIGHT, LEFT, TOP, BOTTOM, SIDES };

static const Angles NAMED_ANGLES[] = {
    [VIEW_FRONT] = {0, 0},
    [VIEW_BACK] = {180, 0},
    [VIEW_LEFT] = {-90, 0},
    [VIEW_RIGHT] = {90, 0},
    [VIEW_TOP] = {0, 90},
    [VIEW_BOTTOM] = {0, -90},
    [VIEW_ISO] = {45, 35.264389682754654}, /* along a cube's diagonal */
};

Viewpoints viewpoints_choose(const Options *options, Angles first) {
    const Views *views = &options->views;
    Viewpoints chosen = {.count = views->count             ? views->count
                                  : options->animate.given ? TURNTABLE_VIEWS
                                                           : 1};
    for (uint32_t i = 0; i < chosen.count; i++)
        chosen.angles[i] =
            views->named ? NAMED_ANGLES[views->names[i]]
                         : (Angles){first.azimuth + 360.0 * i / chosen.count, first.elevation};
    return chosen;
}

/* A pyramid about the gaze, or with no slopes a prism, that holds the subject in every view. */
typedef struct {
    Vec3 center;
    double size, aspect;
    bool orthographic;
    double reach[SIDES]; /* of its sides, at the centre */
} Framing;

static bool widen(Job *job, Framing *framing, const Scene *scene, const Frustum *frustum) {
    double slope = framing->orthographic ? 0 : frustum->half_height * FRAME_FILL;
    Vec3 normals[SIDES];
    double support[SIDES];
    for (int side = 0; side < SIDES; side++)
        normals[side] =
            vec3_sub(vec3_scale(side < TOP ? frustum->right : frustum->up, side % 2 ? -1 : 1),
                     vec3_scale(frustum->forward, side < TOP ? slope * framing->aspect : slope));
    if (!scene_support(job, scene, framing->center, normals, support))
        return false;
    for (int side = 0; side < SIDES; side++)
        framing->reach[side] = fmax(framing->reach[side], support[side]);
    return true;
}

/* The centre stays on the picture's middle line, since the subject turns about it. */
static Camera camera_in(const Framing *framing, const Frustum *frustum) {
    const double *reach = framing->reach;
    double across = fmax(reach[RIGHT], reach[LEFT]) / framing->aspect;
    double half_height =
        fmax(fmax(across, (reach[TOP] + reach[BOTTOM]) / 2), framing->size * 1e-6) / FRAME_FILL;
    double distance = framing->orthographic ? framing->size : half_height / frustum->half_height;
    Vec3 target =
        vec3_add(framing->center, vec3_scale(frustum->up, (reach[TOP] - reach[BOTTOM]) / 2));
    return (Camera){.eye = vec3_sub(target, vec3_scale(frustum->forward, distance)),
                    .gaze = frustum->forward,
                    .up = frustum->up,
                    .fov = 2 * atan(frustum->half_height) / radians(1),
                    .height = framing->orthographic ? 2 * half_height : 0};
}

static Framing framing_begin(const Scene *const *scenes, size_t count, const View *view) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < count; i++)
        bounds = bounds_join(bounds, scenes[i]->bounds);
    Framing framing = {.size = 1,
                       .aspect = (double)view->width / view->height,
                       .orthographic = view->frustum.orthographic,
                       .reach = {1, 1, 1, 1}};
    if (!bounds_are_empty(bounds) && vec3_length(bounds_size(bounds)) > 0) {
        framing.center = bounds_center(bounds);
        framing.size = vec3_length(bounds_size(bounds));
        memset(framing.reach, 0, sizeof framing.reach);
    }
    return framing;
}

/* As if the scene had this camera, and the shape of the other's picture. */
static bool plan_with(Job *job, Scene scene, const Scene *first, Camera camera,
                      const Options *options, View *view) {
    scene.camera = camera;
    scene.has_camera = true;
    scene.width = first->width;
    scene.height = first->height;
    return view_plan(job, &scene, options, view);
}

bool viewpoints_plan(Job *job, const Viewpoints *viewpoints, const Scene *const *scenes,
                     size_t scene_count, const Options *options, View *views) {
    const Scene *first = *scenes;
    if (!view_plan(job, first, options, views))
        return false;
    Framing framing = framing_begin(scenes, scene_count, views);
    size_t count = viewpoints->count * scene_count;
    for (size_t i = 0; i < count; i++) {
        Frustum frustum = frustum_from_angles(first, viewpoints->angles[i / scene_count]);
        if (!widen(job, &framing, scenes[i % scene_count], &frustum))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        Frustum frustum = frustum_from_angles(first, viewpoints->angles[i / scene_count]);
        if (!plan_with(job, *scenes[i % scene_count], first, camera_in(&framing, &frustum), options,
                       &views[i]))
            return false;
    }
    return true;
}
