/* glTF's two ways to write a transform. */
#pragma once

#include "base/vector.h"

/* From a 4 x 4 matrix in column-major order. */
static inline Affine affine_from_columns(const double m[16]) {
    return (Affine){{vec3(m[0], m[4], m[8]), vec3(m[1], m[5], m[9]), vec3(m[2], m[6], m[10])},
                    vec3(m[12], m[13], m[14])};
}

/* Scales, rotates and then translates. The quaternion (x, y, z, w) may have any length. */
static inline Affine affine_from_trs(Vec3 translation, const double rotation[4], Vec3 scale) {
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    Affine map = {{vec3(1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)),
                   vec3(s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)),
                   vec3(s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y))},
                  translation};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            map.rows[row].at[column] *= scale.at[column];
    return map;
}
