#include "trace/space.h"

/* How far along the gaze the camera's rays can go before any of them meets the plane. The picture's
 * corners meet it first. */
static double depth_before_plane(const Frustum *frustum, double aspect, const Shape *plane) {
    Affine inverse = affine_inverse(&plane->to_world);
    Vec3 normal = inverse.rows[2];
    double height = affine_point(&inverse, frustum->eye).z;
    double descent = vec3_dot(normal, frustum->forward) * (height > 0 ? -1 : 1);
    double corner = frustum->half_height * (fabs(vec3_dot(normal, frustum->up)) +
                                            fabs(vec3_dot(normal, frustum->right)) * aspect);
    double room = fabs(height) - (frustum->orthographic ? corner : 0);
    descent += frustum->orthographic ? 0 : corner;
    return room <= 0 ? 0 : descent > 0 ? room / descent : INFINITY;
}

/* A power of two, so that scaling by it rounds nothing. */
static double scale_to_one(double size) {
    return size > 0 ? exp2(-round(log2(size))) : 1;
}

static double size_of(const Scene *scene) {
    return bounds_are_empty(scene->bounds) ? 0 : vec3_length(bounds_size(scene->bounds));
}

Vec3 space_before_scene(const Job *job, const Scene *scene, const Frustum *frustum, double aspect) {
    double size = size_of(scene);
    Vec3 to_center = vec3_sub(bounds_center(scene->bounds), frustum->eye);
    double clear = size > 0 ? vec3_dot(to_center, frustum->forward) - size / 2 : 0;
    for (size_t i = 0; clear > 0 && i < scene->shapes.count && !job->failed; i++)
        if (scene->shapes.items[i].kind == SHAPE_PLANE)
            clear = fmin(clear, depth_before_plane(frustum, aspect, &scene->shapes.items[i]));
    return vec3_add(frustum->eye, vec3_scale(frustum->forward, fmax(clear - size / 8, 0)));
}

void space_choose(const Job *job, World *world) {
    const Scene *scene = world->scene;
    world->scale = scale_to_one(size_of(scene));
    if (scene->has_camera) {
        Frustum own = frustum_of_camera(scene, scene->camera.height > 0);
        world->origin = space_before_scene(job, scene, &own, (double)scene->width / scene->height);
    } else {
        world->origin = size_of(scene) > 0 ? bounds_center(scene->bounds) : vec3(0, 0, 0);
    }
}

Affine space_of_world(const World *world, const Affine *map) {
    Affine moved = {.shift = world_point(world, map->shift)};
    for (int i = 0; i < 3; i++)
        moved.rows[i] = vec3_scale(map->rows[i], world->scale);
    return moved;
}

Affine space_of_shared_mesh(const Mesh *mesh) {
    double scale = 1 / scale_to_one(vec3_length(bounds_size(mesh->bounds)));
    Affine map = affine_scaling(vec3(scale, scale, scale));
    map.shift = mesh->origin;
    return map;
}
