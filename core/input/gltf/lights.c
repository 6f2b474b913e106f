#include "input/gltf/lights.h"

#include "input/gltf/json.h"

typedef enum { POINT, SPOT, DIRECTIONAL } LightType;

#define BRIGHTEST 1e12

/* A white matte surface under an illuminance of pi has a luminance of 1. */
static Color read_color(const Gltf *gltf, const cJSON *json) {
    double rgb[3] = {1, 1, 1}, intensity = gltf_number(gltf, json, "intensity", 1);
    gltf_numbers(gltf, json, "color", 3, rgb);
    for (int i = 0; i < 3; i++)
        rgb[i] = fmin(fmax(rgb[i] * intensity / M_PI, 0), BRIGHTEST);
    return (Color){(float)rgb[0], (float)rgb[1], (float)rgb[2]};
}

static void read_cone(const Gltf *gltf, const cJSON *spot, Light *light) {
    light->cos_outer = cos(gltf_number(gltf, spot, "outerConeAngle", M_PI / 4));
    light->cos_inner = fmax(cos(gltf_number(gltf, spot, "innerConeAngle", 0)), light->cos_outer);
}

/* It shines along its node's -z. One that is dark, or has lost that direction, is left out. */
static bool add_light(Gltf *gltf, const cJSON *json, const GltfNode *node) {
    static const char *const TYPES[] = {"point", "spot", "directional", NULL};
    LightType type = gltf_choice(gltf, json, "type", TYPES);
    Vec3 axis = vec3_unit(affine_direction(&node->to_model, vec3(0, 0, -1)));
    Light light = {.kind = LIGHT_SUN, .place = vec3_scale(axis, -1)};
    light.diffuse = light.specular = read_color(gltf, json);
    if (type != DIRECTIONAL) {
        light.kind = LIGHT_POINT;
        light.place = node->to_model.shift;
        light.fade = 1;
        light.range = fmax(gltf_number(gltf, json, "range", 0), 0);
    }
    if (type == SPOT) {
        light.axis = axis;
        read_cone(gltf, gltf_object(gltf, json, "spot"), &light);
    }
    return color_is_black(light.diffuse) || (type != POINT && !(vec3_length(axis) > 0.5)) ||
           !isfinite(vec3_length(light.place)) || list_push(gltf->job, &gltf->asset->lights, light);
}

bool gltf_read_lights(Gltf *gltf, const GltfNode *nodes) {
    for (const GltfNode *node = nodes; node < nodes + gltf->tables[NODES].count; node++) {
        const cJSON *extension = gltf_extension(gltf, node->json, "KHR_lights_punctual");
        const cJSON *json = gltf_follow(gltf, extension, "light", LIGHTS);
        if (json && node_is_shown(node) && !add_light(gltf, json, node))
            return false;
    }
    return job_continues(gltf->job);
}
