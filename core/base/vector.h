/* Points, boxes and affine maps in double precision, for everything before tracing. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} Vec3;

typedef struct {
    float at[3];
} Float3;

typedef struct {
    Vec3 low, high;
} Bounds;

/* p -> (rows[0].p, rows[1].p, rows[2].p) + shift */
typedef struct {
    Vec3 rows[3], shift;
} Affine;

static inline Vec3 vec3(double x, double y, double z) {
    return (Vec3){{x, y, z}};
}

static inline Vec3 vec3_from_floats(const float v[3]) {
    return vec3(v[0], v[1], v[2]);
}

static inline Float3 float3(Vec3 v) {
    return (Float3){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return vec3(v.x * factor, v.y * factor, v.z * factor);
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline Vec3 vec3_unit(Vec3 v) {
    return vec3_scale(v, 1 / vec3_length(v));
}

/* Point `index` of a Fibonacci lattice, which spreads `count` evenly over the unit sphere. */
static inline Vec3 vec3_on_sphere(size_t index, size_t count) {
    double z = 1 - (2 * (double)index + 1) / (double)count, ring = sqrt(1 - z * z);
    double angle = (double)index * M_PI * (3 - sqrt(5));
    return vec3(ring * cos(angle), ring * sin(angle), z);
}

/* The coordinate that is neither the least nor the greatest. */
static inline double vec3_middle(Vec3 v) {
    return fmax(fmin(v.x, v.y), fmin(fmax(v.x, v.y), v.z));
}

static inline double radians(double degrees) {
    return degrees * (M_PI / 180);
}

static inline Bounds bounds_empty(void) {
    return (Bounds){vec3(INFINITY, INFINITY, INFINITY), vec3(-INFINITY, -INFINITY, -INFINITY)};
}

static inline bool bounds_are_empty(Bounds bounds) {
    return !(bounds.low.x <= bounds.high.x);
}

static inline Bounds bounds_join(Bounds a, Bounds b) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        a.low.at[axis] = b.low.at[axis] < a.low.at[axis] ? b.low.at[axis] : a.low.at[axis];
        a.high.at[axis] = b.high.at[axis] > a.high.at[axis] ? b.high.at[axis] : a.high.at[axis];
    }
    return a;
}

static inline Bounds bounds_with(Bounds bounds, Vec3 point) {
    return bounds_join(bounds, (Bounds){point, point});
}

static inline Vec3 bounds_center(Bounds bounds) {
    return vec3_scale(vec3_add(bounds.low, bounds.high), 0.5);
}

static inline Vec3 bounds_size(Bounds bounds) {
    return vec3_sub(bounds.high, bounds.low);
}

static inline Vec3 affine_direction(const Affine *map, Vec3 v) {
    return vec3(vec3_dot(map->rows[0], v), vec3_dot(map->rows[1], v), vec3_dot(map->rows[2], v));
}

static inline Vec3 affine_point(const Affine *map, Vec3 point) {
    return vec3_add(affine_direction(map, point), map->shift);
}

/* The transpose of the linear part, applied to v. */
static inline Vec3 affine_transposed(const Affine *map, Vec3 v) {
    return vec3_add(vec3_add(vec3_scale(map->rows[0], v.x), vec3_scale(map->rows[1], v.y)),
                    vec3_scale(map->rows[2], v.z));
}

Affine affine_identity(void);
Affine affine_translation(Vec3 offset);
Affine affine_scaling(Vec3 factors);

/* Counter-clockwise about a non-zero axis. Exact for quarter turns about x, y and z. */
Affine affine_rotation(double degrees, Vec3 axis);

/* The map that applies `inner` first. */
Affine affine_compose(const Affine *outer, const Affine *inner);

double affine_determinant(const Affine *map);
Affine affine_inverse(const Affine *map);
