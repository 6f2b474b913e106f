/* The directives that open a shape, and the lines that change it. */
#include "input/scene/scene_reader.h"

#include "input/files/path.h"

#define DEFAULT_TAPER 0.5

static bool open_shape(SceneReader *reader, ShapeKind kind) {
    Job *job = reader->job;
    if (reader->scene->shapes.count >= job->limits.max_primitives)
        return fail_primitives(job, lexer_place(&reader->lexer));
    OpenShape *open = &reader->open;
    open->shape = (Shape){.kind = kind, .material = reader->material};
    open->shape.to_world = affine_identity();
    open->center = vec3(0, 0, 0);
    open->radius = open->largest = open->smallest = open->volume = 1;
    reader->is_open = reader->saw_shape = true;
    reader->idle_usemtl = 0;
    return true;
}

static bool stretch(SceneReader *reader, double smallest, double largest) {
    OpenShape *open = &reader->open;
    open->smallest *= smallest;
    open->largest *= largest;
    return (open->smallest >= 1 / MAX_MAGNITUDE && open->largest <= MAX_MAGNITUDE) ||
           lexer_fail(
               &reader->lexer, "this makes the shape too %s: expected a size from %g to %g in all",
               open->largest > MAX_MAGNITUDE ? "large" : "small", 1 / MAX_MAGNITUDE, MAX_MAGNITUDE);
}

static bool recolor(SceneReader *reader, size_t first) {
    reader->open.shape.recolored = true;
    return reader_color(reader, first, &reader->open.color);
}

bool scene_sphere(SceneReader *reader) {
    if (!open_shape(reader, SHAPE_SPHERE))
        return false;
    if (reader->count == 0)
        return true;
    double radius = reader->numbers[3];
    if (radius < 0)
        return lexer_fail(&reader->lexer, "the radius %g is negative: expected 0 or more", radius);
    reader->open.center = reader_vector(reader, 0);
    reader->open.radius = radius;
    return (radius == 0 || stretch(reader, radius, radius)) &&
           (reader->count == 4 || recolor(reader, 4));
}

bool scene_plane(SceneReader *reader) {
    return open_shape(reader, SHAPE_PLANE);
}

bool scene_square(SceneReader *reader) {
    return open_shape(reader, SHAPE_SQUARE);
}

bool scene_cube(SceneReader *reader) {
    return open_shape(reader, SHAPE_CUBE);
}

static bool open_cylinder(SceneReader *reader, double taper) {
    if (taper < 0)
        return lexer_fail(&reader->lexer, "the taper %g is negative: expected 0 or more", taper);
    if (!open_shape(reader, SHAPE_CYLINDER))
        return false;
    reader->open.shape.taper = taper;
    return stretch(reader, 1, taper > 1 ? taper : 1);
}

bool scene_tapered_cylinder(SceneReader *reader) {
    return open_cylinder(reader, reader->count ? reader->numbers[0] : DEFAULT_TAPER);
}

bool scene_cylinder(SceneReader *reader) {
    return open_cylinder(reader, 1);
}

bool scene_cone(SceneReader *reader) {
    return open_cylinder(reader, 0);
}

bool scene_triangle(SceneReader *reader) {
    if (!open_shape(reader, SHAPE_TRIANGLE))
        return false;
    Triangle triangle;
    double reach = 1;
    for (size_t i = 0; i < 3; i++) {
        triangle.corners[i] = reader_vector(reader, 3 * i);
        reach = fmax(reach, largest_magnitude(triangle.corners[i]));
    }
    reader->open.shape.triangle = (uint32_t)reader->scene->triangles.count;
    return stretch(reader, 1, reach) && list_push(reader->job, &reader->scene->triangles, triangle);
}

bool scene_model(SceneReader *reader) {
    Bytes rest;
    return open_shape(reader, SHAPE_MESH) && lexer_name(&reader->lexer, &rest) &&
           reader_reference(reader, &reader->models, &reader->names->models, path_in_line(rest),
                            &reader->open.shape.mesh);
}

bool scene_color(SceneReader *reader) {
    return recolor(reader, 0);
}

/* Each step goes on the inner side of the map so far, so the last one acts first. */

static bool move_by(SceneReader *reader, Vec3 offset) {
    Affine *map = &reader->open.shape.to_world;
    map->shift = affine_point(map, offset);
    return largest_magnitude(map->shift) <= MAX_MAGNITUDE ||
           lexer_fail(&reader->lexer,
                      "the shape ends up too far away: expected it within %g of the origin",
                      MAX_MAGNITUDE);
}

static void scale_by(Affine *map, Vec3 factors) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            map->rows[row].at[column] *= factors.at[column];
}

/* Rounding can flatten a shape that is turned between very uneven scales. */
static bool check_invertible(const SceneReader *reader) {
    const OpenShape *open = &reader->open;
    return open->largest < 1000 * open->smallest ||
           fabs(affine_determinant(&open->shape.to_world) / open->volume - 1) < 0.001 ||
           lexer_fail(&reader->lexer,
                      "the shape is scaled too unevenly to be turned: expected factors that are "
                      "closer to one another");
}

bool scene_translate(SceneReader *reader) {
    return move_by(reader, reader_vector(reader, 0));
}

bool scene_scale(SceneReader *reader) {
    double first = reader->numbers[0];
    Vec3 factors = reader->count == 3 ? reader_vector(reader, 0) : vec3(first, first, first);
    double smallest = fabs(first);
    for (int axis = 1; axis < 3; axis++)
        smallest = fabs(factors.at[axis]) < smallest ? fabs(factors.at[axis]) : smallest;
    if (smallest == 0)
        return lexer_fail(&reader->lexer, "the scale is zero: expected factors other than 0");
    scale_by(&reader->open.shape.to_world, factors);
    reader->open.volume *= factors.x * factors.y * factors.z;
    return stretch(reader, smallest, largest_magnitude(factors)) && check_invertible(reader);
}

bool scene_rotate(SceneReader *reader) {
    Vec3 axis = reader_vector(reader, 1);
    if (fmod(reader->numbers[0], 360) == 0 && largest_magnitude(axis) == 0)
        return true;
    if (!reader_direction(reader, "the axis", &axis))
        return false;
    Affine *map = &reader->open.shape.to_world, turn = affine_rotation(reader->numbers[0], axis);
    *map = affine_compose(map, &turn);
    return check_invertible(reader);
}

/* A run of shapes in one colour shares one material. */
static bool add_color(SceneReader *reader, Color color, uint32_t *index) {
    Scene *scene = reader->scene;
    size_t count = scene->materials.count;
    Color last = count ? scene->materials.items[count - 1].color : color_grey(-1);
    bool repeated = last.r == color.r && last.g == color.g && last.b == color.b;
    *index = (uint32_t)count - repeated;
    Material material = material_phong();
    material.color = color;
    material.unlit = true;
    material.vertex_colors = VERTEX_COLORS_IGNORE;
    return repeated || list_push(reader->job, &scene->materials, material);
}

bool scene_close_shape(SceneReader *reader) {
    OpenShape *open = &reader->open;
    bool drawn = reader->is_open && open->radius > 0;
    reader->is_open = false;
    if (!drawn)
        return true;
    if (open->shape.kind == SHAPE_SPHERE) {
        if (!move_by(reader, open->center))
            return false;
        scale_by(&open->shape.to_world, vec3(open->radius, open->radius, open->radius));
    }
    return (!open->shape.recolored || add_color(reader, open->color, &open->shape.material)) &&
           list_push(reader->job, &reader->scene->shapes, open->shape);
}
