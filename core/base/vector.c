#include "base/vector.h"

Affine affine_scaling(Vec3 factors) {
    return (Affine){.rows = {vec3(factors.x, 0, 0), vec3(0, factors.y, 0), vec3(0, 0, factors.z)}};
}

Affine affine_identity(void) {
    return affine_scaling(vec3(1, 1, 1));
}

Affine affine_translation(Vec3 offset) {
    Affine map = affine_identity();
    map.shift = offset;
    return map;
}

/* Rodrigues' formula. */
Affine affine_rotation(double degrees, Vec3 axis) {
    double angle = radians(fmod(degrees, 360)), sine = sin(angle), cosine = cos(angle);
    if (fmod(degrees, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    Vec3 unit = vec3_unit(axis);
    Affine map = affine_identity();
    for (int i = 0; i < 3; i++) {
        Vec3 row = map.rows[i];
        Vec3 turned = vec3_add(vec3_scale(row, cosine), vec3_scale(vec3_cross(row, unit), sine));
        map.rows[i] = vec3_add(turned, vec3_scale(unit, unit.at[i] * (1 - cosine)));
    }
    return map;
}

Affine affine_compose(const Affine *outer, const Affine *inner) {
    Affine map = {.shift = affine_point(outer, inner->shift)};
    for (int i = 0; i < 3; i++)
        map.rows[i] = affine_transposed(inner, outer->rows[i]);
    return map;
}

double affine_determinant(const Affine *map) {
    return vec3_dot(map->rows[0], vec3_cross(map->rows[1], map->rows[2]));
}

Affine affine_inverse(const Affine *map) {
    double scale = 1 / affine_determinant(map);
    Affine inverse;
    for (int column = 0; column < 3; column++) {
        Vec3 cofactors = vec3_cross(map->rows[(column + 1) % 3], map->rows[(column + 2) % 3]);
        for (int row = 0; row < 3; row++)
            inverse.rows[row].at[column] = cofactors.at[row] * scale;
    }
    inverse.shift = vec3_scale(affine_direction(&inverse, map->shift), -1);
    return inverse;
}
