#include "input/asset/defaults.h"

#include "image/srgb.h"

#define CLAY ((Color){0.52F, 0.47F, 0.42F})

static Color clay_color(const HexColor *option, bool linear) {
    if (!option->given)
        return CLAY;
    Color color = color_scale((Color){option->rgb[0], option->rgb[1], option->rgb[2]}, 1.0F / 255);
    return linear ? (Color){srgb_decode(color.r), srgb_decode(color.g), srgb_decode(color.b)}
                  : color;
}

static bool make_clay(const Import *import, const void *origin, MaterialUse use,
                      Material *material) {
    (void)origin, (void)use;
    Color color = clay_color(&import->options->color, import->scene->studio);
    if (scene_is_physical(import->scene)) {
        *material = material_metallic_roughness();
        material->pbr.roughness = 0.5F;
    } else {
        *material = material_phong();
        material->specular_color = color_grey(0.2F);
        material->phong =
            (Phong){.ambient = color, .exponent = 16, .ambient_is_color = true, .highlight = true};
    }
    material->color = color;
    material->vertex_colors = VERTEX_COLORS_REPLACE;
    return true;
}

static bool make_white(const Import *import, const void *origin, MaterialUse use,
                       Material *material) {
    (void)origin, (void)use;
    *material = material_phong();
    material->color = material->specular_color = color_grey(1);
    material->phong = (Phong){.ambient = color_grey(1), .highlight = true, .reflects = true};
    return !import->scene->lights.count ||
           job_warn(import->job, (Place){import->scene->main_file, 0},
                    "shapes before any 'usemtl' have the default material, a white mirror (Ks 1 "
                    "with Ns 0) that lights wash out; give them a material with 'usemtl', or a "
                    "'color'");
}

AssetMaterial default_clay(void) {
    static const char ORIGIN[] = "clay";
    return (AssetMaterial){.rules = make_clay, .origin = ORIGIN};
}

AssetMaterial default_white(void) {
    static const char ORIGIN[] = "white";
    return (AssetMaterial){.rules = make_white, .origin = ORIGIN};
}
