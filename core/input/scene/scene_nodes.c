/* The lines that change a shape or a group's copy, and its way into the graph. */
#include "input/scene/scene_reader.h"

#include "input/scene/transforms.h"

void reader_open_node(SceneReader *reader, NodeKind kind, Totals totals) {
    OpenNode *open = &reader->open;
    open->node = (Node){.shape = {.material = reader->material, .to_world = affine_identity()},
                        .kind = (uint8_t)kind,
                        .place = lexer_place(&reader->lexer)};
    open->has_own = false;
    open->totals = totals;
    open->volume = 1;
    reader->is_open = true;
    reader->idle_usemtl.line = 0;
}

bool reader_stretch(SceneReader *reader, double smallest, double largest) {
    Totals *totals = &reader->open.totals;
    totals->smallest *= smallest;
    totals->largest *= largest;
    return (totals->smallest >= 1 / MAX_MAGNITUDE && totals->largest <= MAX_MAGNITUDE) ||
           lexer_fail(&reader->lexer,
                      "this makes the shape too %s: expected a size from %g to %g in all",
                      totals->largest > MAX_MAGNITUDE ? "large" : "small", 1 / MAX_MAGNITUDE,
                      MAX_MAGNITUDE);
}

bool reader_recolor(SceneReader *reader, size_t first) {
    reader->open.node.shape.recolored = true;
    reader->open.node.painted = false;
    return reader_color(reader, first, COLOR_OF_GLOW, &reader->open.color);
}

bool scene_color(SceneReader *reader) {
    return reader_recolor(reader, 0);
}

bool scene_paint(SceneReader *reader) {
    reader->open.node.shape.recolored = false;
    reader->open.node.painted = true;
    return reader_color(reader, 0, COLOR_PLAIN, &reader->open.node.paint);
}

/* Each step goes on the inner side of the map so far, so the last one acts first. */

static bool check_distance(const SceneReader *reader) {
    return largest_magnitude(reader->open.node.shape.to_world.shift) <= MAX_MAGNITUDE ||
           fail_too_far(reader->job, lexer_place(&reader->lexer));
}

static bool check_invertible(const SceneReader *reader) {
    const OpenNode *open = &reader->open;
    return open->totals.largest < 1000 * open->totals.smallest ||
           keeps_volume(&open->node.shape.to_world, open->volume) ||
           fail_flattened(reader->job, lexer_place(&reader->lexer));
}

bool scene_translate(SceneReader *reader) {
    Affine *map = &reader->open.node.shape.to_world;
    map->shift = affine_point(map, reader_vector(reader, 0));
    return check_distance(reader);
}

bool scene_scale(SceneReader *reader) {
    double first = reader->numbers[0];
    Vec3 factors = reader->count == 3 ? reader_vector(reader, 0) : vec3(first, first, first);
    double smallest = fabs(first);
    for (int axis = 1; axis < 3; axis++)
        smallest = fabs(factors.at[axis]) < smallest ? fabs(factors.at[axis]) : smallest;
    if (smallest == 0)
        return lexer_fail(&reader->lexer, "the scale is zero: expected factors other than 0");
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            reader->open.node.shape.to_world.rows[row].at[column] *= factors.at[column];
    reader->open.volume *= factors.x * factors.y * factors.z;
    return reader_stretch(reader, smallest, largest_magnitude(factors)) && check_invertible(reader);
}

bool scene_rotate(SceneReader *reader) {
    Vec3 axis = reader_vector(reader, 1);
    if (fmod(reader->numbers[0], 360) == 0 && largest_magnitude(axis) == 0)
        return true;
    if (!reader_direction(reader, "the axis", &axis))
        return false;
    Affine *map = &reader->open.node.shape.to_world;
    Affine turn = affine_rotation(reader->numbers[0], axis);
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

bool reader_add_node(SceneReader *reader, const Node *node, Totals totals) {
    Job *job = reader->job;
    Totals *sum = &reader->graph->totals;
    if ((sum->shapes += totals.shapes) > job->limits.max_primitives)
        return fail_primitives(job, node->place);
    if ((sum->lights += totals.lights) > job->limits.max_lights)
        return job_fail_limit(job, LIMIT_LIGHTS, node->place,
                              "the scene has more than %zu lights; use fewer",
                              job->limits.max_lights);
    sum->depth = totals.depth > sum->depth ? totals.depth : sum->depth;
    sum->smallest = totals.smallest < sum->smallest ? totals.smallest : sum->smallest;
    sum->largest = totals.largest > sum->largest ? totals.largest : sum->largest;
    return list_push(job, &reader->graph->roots, *node);
}

bool reader_close_node(SceneReader *reader) {
    OpenNode *open = &reader->open;
    Node *node = &open->node;
    bool drawn = reader->is_open && (open->totals.shapes || open->totals.lights);
    reader->is_open = reader->light_is_open = false;
    if (!drawn)
        return true;
    if (open->has_own && !compose_soundly(reader->job, node->place, &node->shape.to_world,
                                          &open->own, &node->shape.to_world))
        return false;
    return (!node->shape.recolored || add_color(reader, open->color, &node->color_material)) &&
           reader_add_node(reader, node, open->totals);
}
