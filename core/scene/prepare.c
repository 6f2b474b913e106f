#include "scene/prepare.h"

#include "scene/extent.h"
#include "scene/frustum.h"

bool scene_prepare(Job *job, Scene *scene, const Options *options) {
    scene->has_camera &= !options_give_angles(options);
    ReflectionModel model =
        scene_is_physical(scene) ? REFLECTION_METALLIC_ROUGHNESS : REFLECTION_PHONG;
    for (size_t i = 0; i < scene->materials.count; i++)
        material_convert(&scene->materials.items[i], model);
    return scene_simplify_hulls(job, scene) && scene_bounds(job, scene, &scene->bounds);
}
