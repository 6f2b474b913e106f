#include "trace/object.h"

#include "trace/space.h"

static bool keeps_angles(const Affine *map) {
    double square = vec3_dot(map->rows[0], map->rows[0]), error = 0;
    for (int i = 0; i < 3; i++)
        error += fabs(vec3_dot(map->rows[i], map->rows[i]) - square) +
                 fabs(vec3_dot(map->rows[i], map->rows[(i + 1) % 3]));
    return error <= square * 1e-12;
}

static Geometry geometry_of(const Shape *shape, bool instanced) {
    static const Geometry geometries[] = {
        [SHAPE_SPHERE] = GEOMETRY_ELLIPSOID,  [SHAPE_PLANE] = GEOMETRY_PLANE,
        [SHAPE_SQUARE] = GEOMETRY_SQUARE,     [SHAPE_CUBE] = GEOMETRY_CUBE,
        [SHAPE_CYLINDER] = GEOMETRY_CYLINDER, [SHAPE_TRIANGLE] = GEOMETRY_TRIANGLE,
        [SHAPE_MESH] = GEOMETRY_TRIANGLE};
    if (shape->kind == SHAPE_SPHERE && keeps_angles(&shape->to_world))
        return GEOMETRY_SPHERE;
    return instanced ? GEOMETRY_INSTANCE : geometries[shape->kind];
}

static void anchor_sphere(Object *sphere, const Affine *place) {
    double distance = vec3_length(place->shift), radius = vec3_length(place->rows[0]);
    Vec3 to_anchor = distance ? vec3_scale(place->shift, -radius / distance) : vec3(radius, 0, 0);
    sphere->radius = float3(to_anchor);
    sphere->anchor = float3(vec3_add(place->shift, to_anchor));
}

static void set_place(Object *object, Affine place) {
    for (int i = 0; i < 3; i++) {
        object->to_world[i] = float3(place.rows[i]);
        for (int j = 0; j < 3; j++)
            object->turned |= place.rows[i].at[j] != (i == j ? fabs(place.rows[0].x) : 0);
    }
    object->mirrored = affine_determinant(&place) < 0;
    if (object->geometry == GEOMETRY_INSTANCE) {
        Affine inner = space_of_shared_mesh(object->mesh);
        place = affine_compose(&place, &inner);
    }
    Affine inverse = affine_inverse(&place);
    for (int i = 0; i < 3; i++)
        object->to_local[i] = float3(inverse.rows[i]);
    if (object->geometry == GEOMETRY_SPHERE)
        anchor_sphere(object, &place);
    else if (object->geometry != GEOMETRY_TRIANGLE)
        object->anchor = float3(place.shift);
}

Object object_for(const World *world, const Shape *shape, bool instanced) {
    Object object = {.geometry = geometry_of(shape, instanced),
                     .flags = (uint8_t)surface_flags(world, shape->material),
                     .material = shape->material,
                     .material_offset = shape->material_offset,
                     .recolored = shape->recolored};
    if (shape->kind == SHAPE_CYLINDER)
        object.taper = (float)shape->taper;
    if (shape->kind == SHAPE_TRIANGLE)
        object.triangle = &world->scene->triangles.items[shape->triangle];
    if (shape->kind == SHAPE_MESH)
        object.mesh = &world->scene->meshes.items[shape->mesh];
    set_place(&object, space_of_world(world, &shape->to_world));
    return object;
}
