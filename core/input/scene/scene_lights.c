/* The directives that open a light, and the lines that change it. */
#include "input/scene/scene_reader.h"

#define DEFAULT_BLEND 0.15
#define LEAST_SPOT_ANGLE 2.0 /* floats can't tell a narrower cone's cosine from 1 */

static bool open_light(SceneReader *reader, LightKind kind, Vec3 place) {
    Light light = {.kind = kind, .place = place};
    Node node = {.shape.to_world = affine_identity(),
                 .kind = NODE_LIGHT,
                 .target = (uint32_t)reader->graph->lights.count,
                 .place = lexer_place(&reader->lexer)};
    bool in_full = reader->count == 12;
    reader->light_is_open = true;
    return reader_add_node(reader, &node, (Totals){.lights = 1, .smallest = 1, .largest = 1}) &&
           (!in_full || reader_color(reader, 3, COLOR_PLAIN, &light.ambient)) &&
           reader_color(reader, in_full ? 6 : 3, COLOR_OF_LIGHT, &light.diffuse) &&
           reader_color(reader, in_full ? 9 : 3, COLOR_OF_LIGHT, &light.specular) &&
           list_push(reader->job, &reader->graph->lights, light);
}

bool scene_light(SceneReader *reader) {
    return open_light(reader, LIGHT_POINT, reader_vector(reader, 0));
}

bool scene_sun(SceneReader *reader) {
    Vec3 towards = reader_vector(reader, 0);
    return reader_direction(reader, "the way to the sun", &towards) &&
           open_light(reader, LIGHT_SUN, towards);
}

static Light *last_light(const SceneReader *reader) {
    return &reader->graph->lights.items[reader->graph->lights.count - 1];
}

bool scene_radius(SceneReader *reader) {
    Light *light = last_light(reader);
    light->radius = reader->numbers[0];
    if (light->kind == LIGHT_SUN && (light->radius < 0 || light->radius >= 90))
        return lexer_fail(&reader->lexer,
                          "a sun's radius is %g: expected an angle from 0 to below 90",
                          light->radius);
    return light->radius >= 0 ||
           lexer_fail(&reader->lexer, "the radius %g is negative: expected 0 or more",
                      light->radius);
}

static bool check_point_light(const SceneReader *reader) {
    return last_light(reader)->kind == LIGHT_POINT ||
           lexer_fail(&reader->lexer,
                      "a sun lights all places alike: expected '%.*s' under a 'light'",
                      QUOTE(reader->lexer.keyword));
}

bool scene_spot(SceneReader *reader) {
    Vec3 axis = reader_vector(reader, 0);
    double angle = reader->numbers[3];
    double blend = reader->count > 4 ? reader->numbers[4] : DEFAULT_BLEND;
    if (!check_point_light(reader) || !reader_direction(reader, "the spot's axis", &axis))
        return false;
    if (angle < LEAST_SPOT_ANGLE || angle > 180)
        return lexer_fail(&reader->lexer,
                          "the angle is %g: expected the cone's full angle, from %g to 180", angle,
                          LEAST_SPOT_ANGLE);
    if (blend < 0 || blend > 1)
        return lexer_fail(&reader->lexer, "the blend is %g: expected 0 (a hard edge) to 1", blend);
    Light *light = last_light(reader);
    light->axis = vec3_unit(axis);
    light->cos_outer = cos(radians(angle / 2));
    light->cos_inner = cos(radians(angle / 2) * (1 - blend));
    return true;
}

bool scene_fade(SceneReader *reader) {
    double distance = last_light(reader)->fade = reader->numbers[0];
    return check_point_light(reader) &&
           (distance >= 1 / MAX_MAGNITUDE ||
            lexer_fail(&reader->lexer, "the distance is %g: expected one above 0", distance));
}
