#include "scene/frustum.h"

#include "scene/extent.h"

enum { MAX_CENTRING_STEPS = 6, EMPTY_SCENE_DISTANCE = 5 };

static Frustum frustum_along(Vec3 gaze, Vec3 up, double fov) {
    Frustum frustum = {.forward = vec3_unit(gaze), .half_height = tan(radians(fov) / 2)};
    frustum.right = vec3_unit(vec3_cross(frustum.forward, up));
    frustum.up = vec3_cross(frustum.right, frustum.forward);
    return frustum;
}

static double number_or(Number number, double fallback) {
    return number.given ? number.value : fallback;
}

Affine scene_axes(const Scene *scene) {
    return upright_axes(scene->up);
}

Angles angles_choose(const Scene *scene, const Options *options) {
    return (Angles){number_or(options->azimuth, scene->studio ? 35 : 0),
                    number_or(options->elevation, scene->studio ? 25 : 0)};
}

Frustum frustum_from_angles(const Scene *scene, Angles angles) {
    double azimuth = radians(angles.azimuth), elevation = radians(angles.elevation);
    Affine axes = scene_axes(scene);
    Vec3 up = axes.rows[1], level = affine_transposed(&axes, vec3(sin(azimuth), 0, cos(azimuth)));
    return frustum_along(
        vec3_sub(vec3_scale(level, -cos(elevation)), vec3_scale(up, sin(elevation))),
        vec3_sub(vec3_scale(up, cos(elevation)), vec3_scale(level, sin(elevation))),
        scene->studio ? 30 : 45);
}

/* A pyramid about the gaze, with given slopes across and upwards, whose four sides touch the
 * subject. Each pair of sides is `gap` apart at the subject's centre, and `middle` off it. */
typedef struct {
    double slope[2], gap[2], middle[2];
} Pyramid;

static bool close_in(Job *job, const Scene *scene, const Frustum *frustum, Vec3 center,
                     Pyramid *pyramid) {
    Vec3 normals[DIRECTIONS_AT_ONCE];
    double support[DIRECTIONS_AT_ONCE];
    for (int side = 0; side < 4; side++)
        normals[side] =
            vec3_sub(vec3_scale(side / 2 ? frustum->up : frustum->right, side % 2 ? -1 : 1),
                     vec3_scale(frustum->forward, pyramid->slope[side / 2]));
    if (!scene_support(job, scene, center, normals, support))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        pyramid->gap[axis] = support[2 * axis] + support[2 * axis + 1];
        pyramid->middle[axis] = (support[2 * axis] - support[2 * axis + 1]) / 2;
    }
    return true;
}

static void place_eye(Frustum *frustum, Vec3 center, const Pyramid *pyramid, double distance) {
    Affine axes = {.rows = {frustum->right, frustum->up, frustum->forward}};
    Vec3 offset = vec3(pyramid->middle[0], pyramid->middle[1], -distance);
    frustum->eye = vec3_add(center, affine_transposed(&axes, offset));
}

static bool frame_orthographic(Job *job, const Scene *scene, Bounds bounds, double aspect,
                               Frustum *frustum) {
    Pyramid prism = {0};
    if (!close_in(job, scene, frustum, bounds_center(bounds), &prism))
        return false;
    double size = vec3_length(bounds_size(bounds));
    frustum->half_height =
        fmax(fmax(prism.gap[0] / aspect, prism.gap[1]), size * 1e-6) / (2 * FRAME_FILL);
    place_eye(frustum, bounds_center(bounds), &prism, size);
    return true;
}

static bool meets_at(const Pyramid *pyramid, double distance) {
    double across = pyramid->gap[0] / 2 / distance - pyramid->slope[0];
    double upwards = pyramid->gap[1] / 2 / distance - pyramid->slope[1];
    return fabs(across) + fabs(upwards) < 2e-4;
}

/* The wider of the subject's two angles sets the distance. The other pair of sides then narrows,
 * by the secant method, until it too meets at the eye, which centres the outline both ways. */
static bool frame_perspective(Job *job, const Scene *scene, Bounds bounds, double aspect,
                              Frustum *frustum) {
    Vec3 center = bounds_center(bounds);
    Pyramid now = {
        .slope = {frustum->half_height * FRAME_FILL * aspect, frustum->half_height * FRAME_FILL}};
    if (!close_in(job, scene, frustum, center, &now))
        return false;
    double distance = fmax(now.gap[0] / now.slope[0], now.gap[1] / now.slope[1]) / 2;
    distance = fmax(distance, vec3_length(bounds_size(bounds)) * 1e-6);
    double depth[2] = {distance, distance}; /* of the points where the sides touch */
    for (int step = 0; step < MAX_CENTRING_STEPS && !meets_at(&now, distance); step++) {
        Pyramid last = now;
        for (int axis = 0; axis < 2; axis++)
            now.slope[axis] += (now.gap[axis] / 2 - now.slope[axis] * distance) / depth[axis];
        if (!close_in(job, scene, frustum, center, &now))
            return false;
        for (int axis = 0; axis < 2; axis++) {
            double change = now.slope[axis] - last.slope[axis];
            if (fabs(change) > 1e-5)
                depth[axis] =
                    fmax(distance - (now.gap[axis] - last.gap[axis]) / (2 * change), distance / 16);
        }
    }
    place_eye(frustum, center, &now, distance);
    return true;
}

static bool frame(Job *job, const Scene *scene, Bounds bounds, double aspect, Frustum *frustum) {
    if (bounds_are_empty(bounds) || vec3_length(bounds_size(bounds)) == 0) {
        frustum->eye = vec3_scale(frustum->forward, -EMPTY_SCENE_DISTANCE);
        frustum->half_height *= frustum->orthographic ? EMPTY_SCENE_DISTANCE : 1;
        return true;
    }
    return frustum->orthographic ? frame_orthographic(job, scene, bounds, aspect, frustum)
                                 : frame_perspective(job, scene, bounds, aspect, frustum);
}

Frustum frustum_of_camera(const Scene *scene, bool orthographic) {
    const Camera *camera = &scene->camera;
    Frustum frustum = frustum_along(camera->gaze, camera->up, camera->fov);
    frustum.eye = camera->eye;
    frustum.orthographic = orthographic;
    double distance = bounds_are_empty(scene->bounds)
                          ? 0
                          : vec3_length(vec3_sub(bounds_center(scene->bounds), camera->eye));
    if (orthographic && camera->height > 0)
        frustum.half_height = camera->height / 2;
    else if (orthographic)
        frustum.half_height *= distance ? distance : EMPTY_SCENE_DISTANCE;
    return frustum;
}

bool frustum_choose(Job *job, const Scene *scene, const Options *options, double aspect,
                    Frustum *frustum) {
    bool orthographic = options->projection == PROJECTION_AUTO
                            ? scene->camera.height > 0
                            : options->projection == PROJECTION_ORTHOGRAPHIC;
    if (scene->has_camera) {
        *frustum = frustum_of_camera(scene, orthographic);
    } else {
        *frustum = frustum_from_angles(scene, angles_choose(scene, options));
        frustum->orthographic = orthographic;
        if (!frame(job, scene, scene->bounds, aspect, frustum))
            return false;
        if (orthographic && scene->camera.height > 0 && !options_give_angles(options))
            frustum->half_height = scene->camera.height / 2;
    }
    frustum->half_height /= number_or(options->zoom, 1);
    return true;
}
