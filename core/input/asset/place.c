#include "input/asset/place.h"

#include "input/asset/defaults.h"
#include "input/asset/glass.h"
#include "input/asset/up_axis.h"
#include "input/text/lexer.h"
#include "scene/specks.h"

/* A transformed model may reach this far; its square still fits a float with room to spare. */
#define MAX_REACH (1000 * MAX_MAGNITUDE)

void placer_start(Placer *placer, Import *import, Scene *scene) {
    *placer = (Placer){import, scene, .materials = {scene, .images.import = import},
                       .environment = NO_INDEX};
}

static bool add_shape(Placer *placer, const Shape *shape, Place place) {
    Job *job = placer->import->job;
    placer->sole = NULL;
    if (++placer->primitive_count > job->limits.max_primitives)
        return fail_primitives(job, place);
    return job_continues(job) && list_push(job, &placer->scene->shapes, *shape);
}

/* `index` is one in the asset, or NO_INDEX for the default, and becomes one in the scene. */
static bool use_material(Placer *placer, const Asset *asset, bool on_curved_shape,
                         uint32_t *index) {
    if (*index != NO_INDEX)
        return materials_use(&placer->materials, asset, &asset->materials.items[*index],
                             on_curved_shape, index);
    const Import *import = placer->import;
    AssetMaterial fallback = placer->scene->studio || import->lone_model ||
                                     import->options->color.given || placer->materials.painting
                                 ? default_clay()
                                 : default_white();
    return materials_use(&placer->materials, asset, &fallback, on_curved_shape, index);
}

bool place_shape(Placer *placer, Shape shape) {
    bool flat =
        shape.kind == SHAPE_PLANE || shape.kind == SHAPE_SQUARE || shape.kind == SHAPE_TRIANGLE;
    return (shape.recolored || use_material(placer, &placer->own, !flat, &shape.material)) &&
           add_shape(placer, &shape, (Place){placer->scene->main_file, 0});
}

static bool use_on_mesh(Placer *placer, Prototype *prototype, const Mesh *mesh, const Asset *from,
                        uint32_t *index) {
    const Texture *colors =
        *index == NO_INDEX
            ? NULL
            : material_texture(&from->materials.items[*index].material, TEXTURE_COLOR);
    if (colors && !mesh->uvs && !prototype->told_unmapped) {
        prototype->told_unmapped = true;
        if (!job_warn(placer->import->job, (Place){prototype->asset.path, 0},
                      "the model has no map coordinates, so '%.*s' gives it only one colour; "
                      "export it with UVs",
                      QUOTE(from->images.items[colors->image].name)))
            return false;
    }
    return use_material(placer, from, true, index);
}

/* Hands the faces' materials over to the scene's mesh, unless the shape can carry theirs. */
static bool place_faces(Placer *placer, Prototype *prototype, uint32_t mesh) {
    const Mesh *source = &prototype->asset.meshes.items[mesh];
    PlacedMesh *placed = &prototype->meshes[mesh];
    uint32_t *faces = source->materials, *known = prototype->face_materials;
    bool mixed = false, bare = !faces;
    for (uint32_t t = 0; faces && t < source->triangle_count; t++) {
        uint32_t given = faces[t];
        if (given != NO_INDEX && known[given] == NO_INDEX) {
            known[given] = given;
            if (!job_continues(placer->import->job) ||
                !use_on_mesh(placer, prototype, source, &prototype->asset, &known[given]))
                return false;
        }
        faces[t] = given == NO_INDEX ? NO_INDEX : known[given];
        bare |= given == NO_INDEX;
        mixed |= faces[t] != faces[0];
    }
    *placed = (PlacedMesh){placed->index, true, bare, bare ? NO_INDEX : faces[0]};
    if (mixed)
        placer->scene->meshes.items[placed->index].materials = faces;
    else
        job_free(placer->import->job, faces);
    return true;
}

static bool place_mesh(Placer *placer, Prototype *prototype, uint32_t mesh) {
    Mesh geometry = prototype->asset.meshes.items[mesh];
    geometry.materials = NULL;
    prototype->meshes[mesh].index = (uint32_t)placer->scene->meshes.count;
    placer->primitive_count += geometry.triangle_count - 1;
    return list_push(placer->import->job, &placer->scene->meshes, geometry);
}

/* Bare faces take the instance's material, or else the scene's, or else the asset's default. */
static bool choose_material(Placer *placer, Prototype *prototype, const AssetInstance *instance,
                            uint32_t *material) {
    const Asset *asset = &prototype->asset, *from = asset;
    const PlacedMesh *placed = &prototype->meshes[instance->mesh];
    if (!placed->has_materials && !place_faces(placer, prototype, instance->mesh))
        return false;
    if (!placed->has_bare_faces) {
        *material = placed->any_material;
        return true;
    }
    if (instance->material != NO_INDEX)
        *material = instance->material;
    else if (*material != NO_INDEX)
        from = &placer->own;
    else
        *material = asset->default_material;
    return use_on_mesh(placer, prototype, &asset->meshes.items[instance->mesh], from, material);
}

static bool is_within_reach(const Affine *map, Bounds bounds) {
    for (int row = 0; row < 3; row++) {
        double reach = fabs(map->shift.at[row]);
        for (int axis = 0; axis < 3; axis++)
            reach += fabs(map->rows[row].at[axis]) *
                     fmax(fabs(bounds.low.at[axis]), fabs(bounds.high.at[axis]));
        if (reach > MAX_REACH)
            return false;
    }
    return true;
}

static bool place_instance(Placer *placer, Prototype *prototype, const AssetInstance *instance,
                           Shape shape, Place place) {
    const PlacedMesh *placed = &prototype->meshes[instance->mesh];
    shape.to_world = affine_compose(&shape.to_world, &instance->to_model);
    if (!is_within_reach(&shape.to_world, prototype->asset.meshes.items[instance->mesh].bounds))
        return job_fail(placer->import->job, FAULT_CONTENT, place,
                        "the model reaches beyond %g from the origin; scale it down", MAX_REACH);
    if (placed->index == NO_INDEX && !place_mesh(placer, prototype, instance->mesh))
        return false;
    shape.mesh = placed->index;
    return (shape.recolored || choose_material(placer, prototype, instance, &shape.material)) &&
           add_shape(placer, &shape, place);
}

bool place_light(Placer *placer, Light light, const Affine *map, Place place) {
    Job *job = placer->import->job;
    if (placer->scene->lights.count >= job->limits.max_lights)
        return job_fail_limit(job, LIMIT_LIGHTS, place,
                              "there are more than %zu lights, with the models' own; use fewer",
                              job->limits.max_lights);
    double scale = cbrt(fabs(affine_determinant(map)));
    light.place = light.kind == LIGHT_POINT ? affine_point(map, light.place)
                                            : affine_direction(map, light.place);
    if (vec3_length(light.axis) > 0)
        light.axis = vec3_unit(affine_direction(map, light.axis));
    light.fade *= scale;
    light.range *= scale;
    light.radius *= light.kind == LIGHT_POINT ? scale : 1;
    return list_push(job, &placer->scene->lights, light);
}

static bool is_identity(const Affine *map) {
    Affine identity = affine_identity();
    bool same = vec3_length(map->shift) == 0;
    for (int row = 0; row < 3; row++)
        same &= vec3_length(vec3_sub(map->rows[row], identity.rows[row])) == 0;
    return same;
}

static bool open_prototype(Job *job, Prototype *prototype) {
    size_t count = prototype->asset.meshes.count, materials = prototype->asset.materials.count;
    if (!(prototype->meshes = job_alloc(job, count, sizeof *prototype->meshes)) ||
        !(prototype->face_materials = job_alloc(job, materials, sizeof(uint32_t))))
        return false;
    memset(prototype->face_materials, 0xff, materials * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        prototype->meshes[i] = (PlacedMesh){.index = NO_INDEX};
    return true;
}

bool place_copy(Placer *placer, Prototype *prototype, const Shape *copy, Place place) {
    const Asset *asset = &prototype->asset;
    bool is_first = !placer->scene->shapes.count;
    if (!prototype->meshes && !open_prototype(placer->import->job, prototype))
        return false;
    for (size_t i = 0; i < asset->instances.count; i++)
        if (!place_instance(placer, prototype, &asset->instances.items[i], *copy, place))
            return false;
    for (size_t i = 0; i < asset->lights.count; i++) {
        Light light = asset->lights.items[i];
        light.from_model = true;
        if (!place_light(placer, light, &copy->to_world, place))
            return false;
    }
    placer->sole = is_first && is_identity(&copy->to_world) ? asset : NULL;
    return true;
}

bool place_environment(Placer *placer, ImageSource source, double strength, double degrees) {
    placer->scene->environment = (EnvironmentSource){.strength = strength, .degrees = degrees};
    return images_want(&placer->materials.images, &source,
                       (ImageUse){.required = true, .srgb = true}, &placer->environment);
}

/* A scene has y up and is framed whole, unless all it does is to show one model in the studio. */
static bool choose_presentation(Placer *placer) {
    const Import *import = placer->import;
    Scene *scene = placer->scene;
    scene->up = import->options->up == UP_AUTO ? UP_Y : import->options->up;
    if (!placer->sole || !(import->lone_model || (scene->studio && !scene->has_camera)))
        return true;
    return (import->options->up != UP_AUTO ||
            asset_up_axis(import->job, placer->sole, &scene->up)) &&
           (scene->has_camera || scene_find_specks(import->job, scene)) &&
           (!scene->has_specks || job_warn(import->job, (Place){placer->sole->path, 0},
                                           "a few stray faces lie far from the rest, and are left "
                                           "out of the frame; delete them"));
}

bool placer_finish(Placer *placer) {
    Scene *scene = placer->scene;
    if (!choose_presentation(placer) || !materials_finish(&placer->materials))
        return false;
    scene->environment.image = images_result(&placer->materials.images, placer->environment);
    scene->environment.given = scene->environment.image != NO_INDEX;
    return orient_glass(placer->import->job, scene);
}
