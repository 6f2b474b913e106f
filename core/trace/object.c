#include "trace/object.h"

#include "trace/space.h"

static bool keeps_angles(const Affine *map) {
    double square = vec3_dot(map->rows[0], map->rows[0]), error = 0;
    for (int i = 0; i < 3; i++)
        error += fabs(vec3_dot(map->rows[i], map->rows[i]) - square) +
                 fabs(vec3_dot(map->rows[i], map->rows[(i + 1) % 3]));
    return error <= square * 1e-12;
}

static Form form_of(const Shape *shape, bool instanced) {
    static const Form forms[] = {[SHAPE_SPHERE] = FORM_ELLIPSOID,  [SHAPE_PLANE] = FORM_PLANE,
                                 [SHAPE_SQUARE] = FORM_SQUARE,     [SHAPE_CUBE] = FORM_CUBE,
                                 [SHAPE_CYLINDER] = FORM_CYLINDER, [SHAPE_TRIANGLE] = FORM_TRIANGLE,
                                 [SHAPE_MESH] = FORM_TRIANGLE};
    if (shape->kind == SHAPE_SPHERE && keeps_angles(&shape->to_world))
        return FORM_BALL;
    return instanced ? FORM_INSTANCE : forms[shape->kind];
}

static void anchor_ball(Object *ball, const Affine *place) {
    double distance = vec3_length(place->shift), radius = vec3_length(place->rows[0]);
    Vec3 to_anchor = distance ? vec3_scale(place->shift, -radius / distance) : vec3(radius, 0, 0);
    ball->radius = float3(to_anchor);
    ball->anchor = float3(vec3_add(place->shift, to_anchor));
}

static void set_place(Object *object, Affine place) {
    for (int i = 0; i < 3; i++) {
        object->to_world[i] = float3(place.rows[i]);
        for (int j = 0; j < 3; j++)
            object->turned |= place.rows[i].at[j] != (i == j ? fabs(place.rows[0].x) : 0);
    }
    object->mirrored = affine_determinant(&place) < 0;
    if (object->form == FORM_INSTANCE) {
        Affine inner = space_of_shared_mesh(object->mesh);
        place = affine_compose(&place, &inner);
    }
    Affine inverse = affine_inverse(&place);
    for (int i = 0; i < 3; i++)
        object->to_local[i] = float3(inverse.rows[i]);
    if (object->form == FORM_BALL)
        anchor_ball(object, &place);
    else if (object->form != FORM_TRIANGLE)
        object->anchor = float3(place.shift);
}

Object object_for(const World *world, const Shape *shape, bool instanced) {
    Object object = {.form = form_of(shape, instanced),
                     .material = shape->material,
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
