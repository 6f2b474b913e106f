/* From points of the picture to rays, and back. Points are in pixels from its top left corner. */
#pragma once

#include "trace/frame.h"
#include "trace/kernel/rays.h"

/* The direction is left as long as it comes, so that it is linear in x and y. */
INLINE Ray lens_line(const Frame *frame, Lanes x, Lanes y) {
    const Lens *lens = &frame->lens;
    Vec off_axis = vec_along(vec_scale(vec_splat(&lens->right), x - (float)frame->shot->width / 2),
                             vec_splat(&lens->down), y - (float)frame->shot->height / 2);
    return (Ray){vec_scale(off_axis, splat(lens->pixel_size)),
                 vec_along(vec_splat(&lens->forward), off_axis, splat(lens->pixel_growth)),
                 ENDLESS};
}

INLINE Ray lens_ray(const Frame *frame, Lanes x, Lanes y, Mask lanes) {
    Ray line = lens_line(frame, x, y);
    return (Ray){line.origin, unit(line.direction), pick(lanes, ENDLESS, NO_RAY)};
}

/* The size of a pixel at a point of the world. */
INLINE Lanes lens_pixel_at(const Lens *lens, Vec point) {
    return mad(dot(point, vec_splat(&lens->forward)), splat(lens->pixel_growth),
               splat(lens->pixel_size));
}

INLINE void lens_project(const Frame *frame, Vec point, Lanes *x, Lanes *y) {
    const Lens *lens = &frame->lens;
    Lanes scale = 1 / lens_pixel_at(lens, point);
    *x = mad(dot(point, vec_splat(&lens->right)), scale, splat((float)frame->shot->width / 2));
    *y = mad(dot(point, vec_splat(&lens->down)), scale, splat((float)frame->shot->height / 2));
}

/* The column and row in a tile of its n-th point. In this order, any 4, 8 or 16 lie close. */
INLINE Ints morton_x(Ints n) {
    return (n & 1) | (n >> 1 & 2) | (n >> 2 & 4) | (n >> 3 & 8);
}

INLINE Ints morton_y(Ints n) {
    return morton_x(n >> 1);
}
