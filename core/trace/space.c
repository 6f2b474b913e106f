#include "trace/space.h"

/* How far along the gaze the camera's rays can go before any of them meets the plane. The picture's
 * corners meet it first. */
static double depth_before_plane(const Shot *shot, const Shape *plane) {
    const View *view = &shot->view;
    Affine inverse = affine_inverse(&plane->to_world);
    Vec3 normal = inverse.rows[2];
    double height = affine_point(&inverse, view->eye).z;
    double descent = vec3_dot(normal, view->forward) * (height > 0 ? -1 : 1);
    double corner =
        view->half_height * (fabs(vec3_dot(normal, view->up)) +
                             fabs(vec3_dot(normal, view->right)) * shot->width / shot->height);
    double room = fabs(height) - (view->orthographic ? corner : 0);
    descent += view->orthographic ? 0 : corner;
    return room <= 0 ? 0 : descent > 0 ? room / descent : INFINITY;
}

/* A power of two, so that scaling by it rounds nothing. */
static double scale_to_one(double size) {
    return size > 0 ? exp2(-round(log2(size))) : 1;
}

void space_choose(const Job *job, World *world, const Shot *shot) {
    const View *view = &shot->view;
    double size = bounds_are_empty(shot->bounds) ? 0 : vec3_length(bounds_size(shot->bounds));
    Vec3 to_center = vec3_sub(bounds_center(shot->bounds), view->eye);
    double clear = size > 0 ? vec3_dot(to_center, view->forward) - size / 2 : 0;
    for (size_t i = 0; clear > 0 && i < world->scene->shapes.count && !job->failed; i++)
        if (world->scene->shapes.items[i].kind == SHAPE_PLANE)
            clear = fmin(clear, depth_before_plane(shot, &world->scene->shapes.items[i]));
    world->origin = vec3_add(view->eye, vec3_scale(view->forward, fmax(clear - size / 8, 0)));
    world->scale = scale_to_one(size);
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
