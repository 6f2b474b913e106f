#include "input/mtl/binding.h"

#include "image/picture_format.h"
#include "input/mtl/mtllib.h"
#include "input/mtl/rules.h"
#include "input/mtl/spares.h"
#include "input/text/lexer.h"

typedef struct {
    LibrarySet *set;
    Asset *asset;
    MtlReferences references;
    LibraryList libraries;
} ModelBinding;

/* The first read wins, but among the scene's libraries and the model's own: another model's
 * `Material.001` has nothing to do with this one's. */
static bool find_definition(const ModelBinding *model, Bytes name, const Definition **definition) {
    LibrarySet *set = model->set;
    const Definition *own = library_list_find(set, &model->libraries, name);
    if (!own && model->libraries.takes_spares)
        own = library_list_find(set, &set->spares, name);
    if (!library_set_find(set, name) && !spares_read(set))
        return false;
    const Definition *first = library_set_find(set, name);
    const NamedLibrary *in_scene = first ? library_list_entry(&set->scene, first->library) : NULL;
    *definition = own && !(in_scene && in_scene->order < model->asset->order) ? own : first;
    return true;
}

/* Then the model's `usemtl` lines say nothing, and need no warning of their own. */
static bool has_no_library(const ModelBinding *model) {
    return !model->libraries.found.count && !model->set->spares.found.count &&
           (model->libraries.absent.count || !model->set->scene.found.count);
}

/* `index` becomes NO_INDEX where the faces are left bare. */
static bool bind_name(const ModelBinding *model, Reference name, uint32_t *index) {
    Import *import = model->set->import;
    const Definition *definition;
    *index = NO_INDEX;
    if (!job_continues(import->job) || !find_definition(model, name.name, &definition))
        return false;
    if (definition)
        return mtl_add_material(import, model->asset, definition, index);
    return has_no_library(model) ||
           (asset_add_clay(import, model->asset, index) &&
            job_warn(import->job, (Place){model->asset->path, name.line},
                     name.name.size ? "no library defines the material '%.*s', so its faces are "
                                      "clay; add it with 'newmtl', or correct the name"
                                    : "'usemtl' names no material%.*s, so its faces are clay; "
                                      "name one, or remove the line",
                     QUOTE(name.name)));
}

static bool bind_faces(const ModelBinding *model) {
    Job *job = model->set->import->job;
    const ReferenceList *names = &model->references.materials;
    const Mesh *mesh = model->asset->meshes.items;
    uint32_t *indices = job_alloc(job, names->count, sizeof *indices);
    for (size_t i = 0; indices && i < names->count; i++)
        if (!bind_name(model, names->items[i], &indices[i]))
            return false;
    if (indices && model->asset->materials.count < names->count)
        for (uint32_t *face = mesh->materials; face < mesh->materials + mesh->triangle_count;
             face++)
            *face = *face == NO_INDEX ? NO_INDEX : indices[*face];
    job_free(job, indices);
    return indices != NULL;
}

/* The other file, if there are only two and it is an image that raypost didn't draw. */
static bool find_only_image(FileSet *fileset, const char *model, const Definition **definition) {
    const PathIndex *folder = fileset_index(fileset, REACH_FOLDER);
    for (size_t i = 0; folder && folder->count == 2 && i < 2; i++) {
        const PathEntry *entry = &folder->items[i];
        uint32_t file = names_find(&fileset->paths, entry->path);
        if (file != NO_INDEX && (fileset->files.items[file].used ||
                                 picture_is_ours(fileset->files.items[file].content)))
            continue;
        if (entry->kind == FILE_IMAGE ||
            (file != NO_INDEX &&
             file_type_by_signature(fileset->files.items[file].content).kind == FILE_IMAGE))
            return (*definition = mtl_for_image(fileset->job, entry->path.data)) &&
                   job_warn(fileset->job, (Place){model, 0},
                            "the model names no texture, so '%s', the only image beside it, is "
                            "taken for one; name it with 'map_Kd' in an MTL file, or remove it",
                            entry->path.data);
    }
    return folder != NULL;
}

/* What the files suggest for a model that names no material; NULL if nothing. */
static bool find_implied(const ModelBinding *model, const Definition **definition) {
    LibrarySet *set = model->set;
    const LibraryList *list = model->libraries.found.count ? &model->libraries : &set->spares;
    if (list == &set->spares && !spares_read(set))
        return false;
    const Definition *only =
        model->references.materials.count ? NULL : library_list_only_definition(list);
    bool is_the_scenes = only && only->library->literal && !model->references.libraries.count;
    *definition = is_the_scenes ? NULL : only;
    return list->found.count || !set->import->lone_model || !model->asset->meshes.items->uvs ||
           find_only_image(set->import->fileset, model->asset->path, definition);
}

static bool has_bare_faces(const Mesh *mesh) {
    for (uint32_t t = 0; mesh->materials && t < mesh->triangle_count; t++)
        if (mesh->materials[t] == NO_INDEX)
            return true;
    return !mesh->materials;
}

static bool bind_default(const ModelBinding *model) {
    Import *import = model->set->import;
    Asset *asset = model->asset;
    const Definition *implied;
    if (!find_implied(model, &implied))
        return false;
    if (implied)
        return mtl_add_material(import, asset, implied, &asset->default_material);
    return !(model->references.materials.count || model->references.libraries.count) ||
           asset_add_clay(import, asset, &asset->default_material);
}

static bool bind_model(Import *import, Asset *asset, bool needs_default) {
    ModelBinding *model = asset->bind_context;
    model->asset = asset;
    return (!import->fileset->has_mtl_field || spares_read(model->set)) &&
           spares_replace_absent(model->set, &model->libraries, model->libraries.found.count) &&
           bind_faces(model) &&
           (!needs_default || !has_bare_faces(asset->meshes.items) || bind_default(model));
}

bool mtl_open_model(Import *import, Asset *asset, const MtlReferences *references) {
    ModelBinding *model = job_alloc(import->job, 1, sizeof *model);
    if (!model)
        return false;
    *model = (ModelBinding){library_set(import), .references = *references};
    asset->bind = bind_model;
    asset->bind_context = model;
    return model->set && mtllib_read(model->set, &references->libraries, &model->libraries);
}
