#include "trace/lights.h"

static void set_cone(const Light *light, WorldLight *placed) {
    placed->cone_shift = 1;
    if (vec3_length(light->axis) == 0)
        return;
    double steepness = 1 / fmax(light->cos_inner - light->cos_outer, 1e-4);
    placed->cone_axis = float3(vec3_scale(light->axis, -steepness));
    placed->cone_shift = (float)(-light->cos_outer * steepness);
}

/* A light so far off that floats can't square its distance counts as distant. */
static WorldLight place_light(const World *world, const Light *light) {
    WorldLight placed = {.diffuse = light->diffuse, .specular = light->specular};
    set_cone(light, &placed);
    Vec3 place = light->kind == LIGHT_POINT ? world_point(world, light->place) : light->place;
    double distance = vec3_length(place), fade = light->fade * world->scale;
    placed.distant = light->kind == LIGHT_SUN || distance >= 1e12;
    placed.place = float3(placed.distant ? vec3_unit(place) : place);
    if (light->kind == LIGHT_SUN) {
        placed.radius = (float)tan(radians(light->radius));
    } else if (placed.distant) {
        float share = fade > 0 ? (float)pow(fade / distance, 2) : 1;
        placed.diffuse = color_scale(light->diffuse, share);
        placed.specular = color_scale(light->specular, share);
    } else {
        placed.radius = (float)(light->radius * world->scale);
        placed.falls_off = fade > 0 || light->range > 0 || vec3_length(light->axis) > 0;
        placed.fade_squared = (float)fmin(fade * fade, 1e30);
        placed.per_range_squared =
            light->range > 0 ? (float)fmin(pow(light->range * world->scale, -2), 1e30) : 0;
    }
    return placed;
}

static WorldLight place_sun(const Environment *environment, const Lighting *lighting) {
    const Vec3 *rows = lighting->to_environment;
    Affine to_environment = {.rows = {rows[0], rows[1], rows[2]}};
    Vec3 way = affine_transposed(&to_environment, vec3_from_floats(environment->sun_direction.at));
    Color color = color_scale(environment->sun_color, lighting->strength);
    return (WorldLight){.distant = true,
                        .place = float3(way),
                        .diffuse = color,
                        .specular = color,
                        .cone_shift = 1};
}

bool lights_place(Job *job, const World *world, const View *view, bool with_sun,
                  WorldLights *lights) {
    for (size_t i = 0; i < world->scene->lights.count; i++)
        if (!list_push(job, lights, place_light(world, &world->scene->lights.items[i])))
            return false;
    return !with_sun || color_is_black(world->environment->sun_color) ||
           list_push(job, lights, place_sun(world->environment, &view->lighting));
}
