/* From points of the picture to rays, and back. Points are in pixels from its top left corner. */
#pragma once

#include "trace/camera.h"
#include "trace/kernel/rays.h"

/* The direction is left as long as it comes, so that it is linear in x and y. */
INLINE Ray camera_line(const ProjectiveCamera *camera, Lanes x, Lanes y) {
    Vec off_axis = vec_along(vec_scale(vec_splat(&camera->right), x - camera->center_x),
                             vec_splat(&camera->down), y - camera->center_y);
    return (Ray){vec_along(vec_splat(&camera->start), off_axis, splat(camera->pixel_size)),
                 vec_along(vec_splat(&camera->forward), off_axis, splat(camera->pixel_growth)),
                 ENDLESS};
}

INLINE Ray camera_ray(const ProjectiveCamera *camera, Lanes x, Lanes y, Mask lanes) {
    Ray line = camera_line(camera, x, y);
    return (Ray){line.origin, unit(line.direction), pick(lanes, ENDLESS, NO_RAY)};
}

/* The size of a pixel at a point of the world. */
INLINE Lanes camera_pixel_at(const ProjectiveCamera *camera, Vec point) {
    return mad(dot(vec_sub(point, vec_splat(&camera->start)), vec_splat(&camera->forward)),
               splat(camera->pixel_growth), splat(camera->pixel_size));
}

INLINE void camera_project(const ProjectiveCamera *camera, Vec point, Lanes *x, Lanes *y) {
    Lanes scale = 1 / camera_pixel_at(camera, point);
    point = vec_sub(point, vec_splat(&camera->start));
    *x = mad(dot(point, vec_splat(&camera->right)), scale, splat(camera->center_x));
    *y = mad(dot(point, vec_splat(&camera->down)), scale, splat(camera->center_y));
}
