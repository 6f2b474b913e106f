/* The directives that open a shape. */
#include "input/scene/scene_reader.h"

#include "input/files/path.h"

#define DEFAULT_TAPER 0.5

static bool open_shape(SceneReader *reader, ShapeKind kind) {
    reader_open_node(reader, NODE_SHAPE, (Totals){.shapes = 1, .smallest = 1, .largest = 1});
    reader->open.node.shape.kind = kind;
    reader->saw_shape = true;
    return true;
}

static bool check_radius(const SceneReader *reader, double radius) {
    return radius >= 0 ||
           lexer_fail(&reader->lexer, "the radius %g is negative: expected 0 or more", radius);
}

/* The map scales by `radius` across and by `length` along. Without a radius, nothing is drawn. */
static bool place_by_itself(SceneReader *reader, Affine map, double radius, double length) {
    OpenNode *open = &reader->open;
    if (radius == 0) {
        open->totals.shapes = 0;
        return true;
    }
    open->own = map;
    open->has_own = true;
    return reader_stretch(reader, fmin(radius, length), fmax(radius, length));
}

bool scene_sphere(SceneReader *reader) {
    open_shape(reader, SHAPE_SPHERE);
    if (reader->count == 0)
        return true;
    double radius = reader->numbers[3];
    Affine map = affine_scaling(vec3(radius, radius, radius));
    map.shift = reader_vector(reader, 0);
    return check_radius(reader, radius) && place_by_itself(reader, map, radius, radius) &&
           (reader->count == 4 || reader_recolor(reader, 4));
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
    open_shape(reader, SHAPE_CYLINDER);
    reader->open.node.shape.taper = taper;
    return reader_stretch(reader, 1, taper > 1 ? taper : 1);
}

bool scene_tapered_cylinder(SceneReader *reader) {
    return open_cylinder(reader, reader->count ? reader->numbers[0] : DEFAULT_TAPER);
}

/* From the unit cylinder, without mirroring it. */
static Affine rod_between(Vec3 from, Vec3 to, double radius) {
    Vec3 along = vec3_sub(to, from), z = vec3_unit(along);
    Vec3 x = vec3_unit(vec3_cross(fabs(z.y) < 0.9 ? vec3(0, 1, 0) : vec3(0, 0, -z.y), z));
    Vec3 y = vec3_cross(z, x);
    Affine map = {.shift = from};
    for (int row = 0; row < 3; row++)
        map.rows[row] = vec3(x.at[row] * radius, y.at[row] * radius, along.at[row]);
    return map;
}

/* A rod starts at its wider end, so that either may be a point. */
bool scene_cylinder(SceneReader *reader) {
    if (reader->count == 0)
        return open_cylinder(reader, 1);
    Vec3 ends[2] = {reader_vector(reader, 0), reader_vector(reader, 3)};
    double radii[2] = {reader->numbers[6], reader->numbers[reader->count - 1]};
    double length = vec3_length(vec3_sub(ends[1], ends[0]));
    if (length == 0)
        return lexer_fail(&reader->lexer, "both ends are at %g %g %g: expected two points",
                          ends[0].x, ends[0].y, ends[0].z);
    int wide = radii[1] > radii[0];
    return check_radius(reader, radii[!wide]) &&
           open_cylinder(reader, radii[wide] > 0 ? radii[!wide] / radii[wide] : 1) &&
           place_by_itself(reader, rod_between(ends[wide], ends[!wide], radii[wide]), radii[wide],
                           length);
}

bool scene_cone(SceneReader *reader) {
    return open_cylinder(reader, 0);
}

bool scene_triangle(SceneReader *reader) {
    Triangle triangle;
    double reach = 1;
    for (size_t i = 0; i < 3; i++) {
        triangle.corners[i] = reader_vector(reader, 3 * i);
        reach = fmax(reach, largest_magnitude(triangle.corners[i]));
    }
    open_shape(reader, SHAPE_TRIANGLE);
    reader->open.node.shape.triangle = (uint32_t)reader->graph->triangles.count;
    return reader_stretch(reader, 1, reach) &&
           list_push(reader->job, &reader->graph->triangles, triangle);
}

bool scene_model(SceneReader *reader) {
    Bytes rest;
    return open_shape(reader, SHAPE_MESH) && lexer_name(&reader->lexer, &rest) &&
           reader_file_name(reader, &reader->models, &reader->graph->models, path_in_line(rest),
                            &reader->open.node.shape.mesh);
}

bool scene_fit(SceneReader *reader) {
    Node *node = &reader->open.node;
    double height = reader->numbers[0];
    if (node->kind != NODE_SHAPE || node->shape.kind != SHAPE_MESH)
        return lexer_fail(&reader->lexer,
                          "'fit' is for a model: expected it under a 'model' line; other shapes "
                          "take 'scale'");
    if (height < 1 / MAX_MAGNITUDE)
        return lexer_fail(&reader->lexer, "the height is %g: expected a height above 0", height);
    node->fit = height;
    node->place = lexer_place(&reader->lexer);
    return true;
}
