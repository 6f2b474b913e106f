#include "scene/prepare.h"

#include "scene/extent.h"
#include "scene/frustum.h"

bool scene_prepare(Job *job, Scene *scene, const Options *options) {
    scene->has_camera &= !options_give_angles(options);
    return scene_simplify_hulls(job, scene) && scene_bounds(job, scene, &scene->bounds);
}
