/* A point, direction or colour in each lane. */
#pragma once

#include "base/quad.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "trace/kernel/lanes_math.h"

typedef struct {
    Lanes x, y, z;
} Vec;

typedef Vec Rgb;

typedef struct {
    Lanes x, y;
} Point2;

INLINE Vec vec_of(Lanes all) {
    return (Vec){all, all, all};
}

INLINE Vec vec_xyz(float x, float y, float z) {
    return (Vec){splat(x), splat(y), splat(z)};
}

INLINE Vec vec_splat(const Float3 *v) {
    return vec_xyz(v->at[0], v->at[1], v->at[2]);
}

INLINE Vec vec_of_quad(const Quad *quad) {
    const float *at = (const float *)quad;
    return vec_xyz(at[0], at[1], at[2]);
}

INLINE Vec vec_of_lane(const Vec *v, size_t lane) {
    return vec_xyz(v->x[lane], v->y[lane], v->z[lane]);
}

/* From three rows of 16, for x, y and z: the lanes from `first` on, or one column in all lanes. */
INLINE Vec vec_of_rows(const float (*rows)[16], size_t first) {
    return (Vec){load(&rows[0][first]), load(&rows[1][first]), load(&rows[2][first])};
}

INLINE Vec vec_of_column(const float (*rows)[16], size_t column) {
    return vec_xyz(rows[0][column], rows[1][column], rows[2][column]);
}

INLINE void vec_store_rows(float (*rows)[16], size_t first, Vec v) {
    store(&rows[0][first], v.x);
    store(&rows[1][first], v.y);
    store(&rows[2][first], v.z);
}

INLINE Rgb rgb_splat(Color color) {
    return vec_xyz(color.r, color.g, color.b);
}

INLINE Vec vec_negate(Vec v) {
    return (Vec){-v.x, -v.y, -v.z};
}

INLINE Vec vec_add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vec vec_sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Vec vec_mul(Vec a, Vec b) {
    return (Vec){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE Vec vec_scale(Vec v, Lanes factor) {
    return vec_mul(v, vec_of(factor));
}

/* a * b + c */
INLINE Vec vec_mad(Vec a, Vec b, Vec c) {
    return (Vec){mad(a.x, b.x, c.x), mad(a.y, b.y, c.y), mad(a.z, b.z, c.z)};
}

/* from + direction * distance */
INLINE Vec vec_along(Vec from, Vec direction, Lanes distance) {
    return vec_mad(direction, vec_of(distance), from);
}

INLINE Vec vec_mix(Vec from, Vec to, Lanes share) {
    return vec_along(from, vec_sub(to, from), share);
}

INLINE Vec vec_pick(Mask mask, Vec yes, Vec no) {
    return (Vec){pick(mask, yes.x, no.x), pick(mask, yes.y, no.y), pick(mask, yes.z, no.z)};
}

INLINE Vec vec_min(Vec a, Vec b) {
    return (Vec){min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

INLINE Vec vec_max(Vec a, Vec b) {
    return (Vec){max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

INLINE Vec vec_abs(Vec v) {
    return (Vec){absolute(v.x), absolute(v.y), absolute(v.z)};
}

INLINE Vec vec_flip_by(Vec v, Lanes sign) {
    return (Vec){flip_by(v.x, sign), flip_by(v.y, sign), flip_by(v.z, sign)};
}

INLINE Lanes vec_least(Vec v) {
    return min(min(v.x, v.y), v.z);
}

INLINE Lanes vec_greatest(Vec v) {
    return max(max(v.x, v.y), v.z);
}

INLINE Lanes dot(Vec a, Vec b) {
    return mad(a.x, b.x, mad(a.y, b.y, a.z * b.z));
}

INLINE Vec cross(Vec a, Vec b) {
    return (Vec){nmad(a.z, b.y, a.y * b.z), nmad(a.x, b.z, a.z * b.x), nmad(a.y, b.x, a.x * b.y)};
}

/* Stays true for the nearly parallel edges of a sliver. */
INLINE Vec precise_cross(Vec a, Vec b) {
    return (Vec){product_difference(a.y, b.z, a.z, b.y), product_difference(a.z, b.x, a.x, b.z),
                 product_difference(a.x, b.y, a.y, b.x)};
}

INLINE Lanes length(Vec v) {
    return square_root(dot(v, v));
}

/* Zero stays zero. */
INLINE Vec unit(Vec v) {
    return vec_scale(v, 1 / square_root(max(dot(v, v), splat(1e-37f))));
}

/* A direction that would dive under the plane with this normal is mirrored back out. */
INLINE Vec kept_above(Vec direction, Vec normal) {
    return vec_along(direction, normal, -2 * min(dot(direction, normal), ZERO));
}

INLINE Vec times_rows(const Float3 rows[3], Vec v) {
    return (Vec){dot(vec_splat(&rows[0]), v), dot(vec_splat(&rows[1]), v),
                 dot(vec_splat(&rows[2]), v)};
}

INLINE Vec times_transposed(const Float3 rows[3], Vec v) {
    Vec sum = vec_scale(vec_splat(&rows[0]), v.x);
    return vec_along(vec_along(sum, vec_splat(&rows[1]), v.y), vec_splat(&rows[2]), v.z);
}

INLINE Lanes luminance(Rgb color) {
    return dot(color, vec_xyz(0.2126f, 0.7152f, 0.0722f));
}
