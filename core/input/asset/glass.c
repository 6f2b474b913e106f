#include "input/asset/glass.h"

#include "input/mesh/orient.h"

static bool refracts(const Material *material) {
    return material_transmits(material) &&
           (material->model == REFLECTION_PHONG || material->pbr.volume);
}

static uint32_t medium_of(const Scene *scene, uint32_t material) {
    return refracts(&scene->materials.items[material]) ? material : NO_INDEX;
}

/* `bare` is the medium of the faces that take their shape's material. */
static bool orient_mesh(Job *job, const Scene *scene, Mesh *mesh, uint32_t bare) {
    if (!mesh->materials && bare == NO_INDEX)
        return true;
    uint32_t *media = job_alloc(job, mesh->triangle_count, sizeof *media);
    bool has_glass = false;
    for (uint32_t t = 0; media && t < mesh->triangle_count; t++) {
        uint32_t own = mesh->materials ? mesh->materials[t] : NO_INDEX;
        media[t] = own == NO_INDEX ? bare : medium_of(scene, own);
        has_glass |= media[t] != NO_INDEX;
    }
    bool done = media && (!has_glass || orient_shells(job, mesh, media));
    job_free(job, media);
    return done;
}

bool orient_glass(Job *job, Scene *scene) {
    bool has_glass = false;
    for (size_t i = 0; i < scene->materials.count; i++)
        has_glass |= refracts(&scene->materials.items[i]);
    if (!has_glass || !scene->meshes.count)
        return true;
    uint32_t *bare = job_alloc(job, scene->meshes.count, sizeof *bare);
    if (!bare)
        return false;
    memset(bare, 0xff, scene->meshes.count * sizeof *bare);
    for (const Shape *shape = scene->shapes.items;
         shape < scene->shapes.items + scene->shapes.count; shape++)
        if (shape->kind == SHAPE_MESH && bare[shape->mesh] == NO_INDEX)
            bare[shape->mesh] = medium_of(scene, shape->material);
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (!orient_mesh(job, scene, &scene->meshes.items[i], bare[i]))
            return false;
    job_free(job, bare);
    return true;
}
