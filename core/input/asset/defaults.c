#include "input/asset/defaults.h"

static bool make_clay(const Import *import, const void *origin, bool on_curved_shape,
                      Material *material) {
    (void)import, (void)origin, (void)on_curved_shape;
    *material = material_phong();
    material->color = (Color){0.52F, 0.47F, 0.42F};
    material->specular_color = color_grey(0.2F);
    material->vertex_colors = VERTEX_COLORS_REPLACE;
    material->phong = (Phong){
        .ambient = material->color, .exponent = 16, .ambient_is_color = true, .highlight = true};
    return true;
}

static bool make_white(const Import *import, const void *origin, bool on_curved_shape,
                       Material *material) {
    (void)origin, (void)on_curved_shape;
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
