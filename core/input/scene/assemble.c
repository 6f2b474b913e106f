#include "input/scene/assemble.h"

#include "input/asset/read.h"
#include "input/scene/scene_file.h"

typedef struct {
    Prototype prototype;
    bool shows_materials; /* some copy is not recolored */
    bool needs_default;   /* and comes before any `usemtl` */
} SceneModel;

typedef struct {
    Placer *placer;
    Import *import;
    SceneNames names;
    NameTable paths;
    LIST(SceneModel) models; /* numbered as `paths` */
    uint32_t *model_named;   /* for each name: an index in `models`, or NO_INDEX if it is missing */
    bool lacks_model;
} SceneAssembly;

static bool read_model(SceneAssembly *assembly, Reference name, uint32_t *index) {
    Import *import = assembly->import;
    Place place = {import->scene->main_file, name.line};
    uint32_t file;
    *index = NO_INDEX;
    if (!job_continues(import->job) || !fileset_find(import->fileset, place, name.name, &file))
        return false;
    if (file == NO_INDEX) {
        assembly->lacks_model = true;
        return missing_add(import->missing, place, name.name, NULL, true);
    }
    *index =
        names_add(import->job, &assembly->paths, bytes_of(fileset_path(import->fileset, file)));
    SceneModel model = {0};
    return *index < assembly->models.count ||
           (*index != NO_INDEX && asset_read(import, file, name.line, &model.prototype.asset) &&
            list_push(import->job, &assembly->models, model));
}

static bool read_models(SceneAssembly *assembly) {
    const ReferenceList *names = &assembly->names.models;
    assembly->model_named = job_alloc(assembly->import->job, names->count, sizeof(uint32_t));
    for (size_t i = 0; assembly->model_named && i < names->count; i++)
        if (!read_model(assembly, names->items[i], &assembly->model_named[i]))
            return false;
    return assembly->model_named != NULL;
}

/* NULL if the file is missing. */
static SceneModel *model_of(const SceneAssembly *assembly, const Shape *copy) {
    uint32_t index = assembly->model_named[copy->mesh];
    return index == NO_INDEX ? NULL : &assembly->models.items[index];
}

/* Notes what the copies ask of each model, and refuses too many before any is placed. */
static bool survey_copies(SceneAssembly *assembly) {
    const Scene *scene = assembly->import->scene;
    Job *job = assembly->import->job;
    size_t shapes = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *copy = &scene->shapes.items[i];
        SceneModel *model = copy->kind == SHAPE_MESH ? model_of(assembly, copy) : NULL;
        if (!model)
            continue;
        model->shows_materials |= !copy->recolored;
        model->needs_default |= !copy->recolored && copy->material == NO_INDEX;
        if ((shapes += model->prototype.asset.instances.count) > job->limits.max_primitives)
            return fail_primitives(
                job, (Place){scene->main_file, assembly->names.models.items[copy->mesh].line});
    }
    return true;
}

static bool bind_models(SceneAssembly *assembly) {
    for (size_t i = 0; i < assembly->models.count; i++) {
        SceneModel *model = &assembly->models.items[i];
        Asset *asset = &model->prototype.asset;
        if (asset->bind && model->shows_materials &&
            !asset->bind(assembly->import, asset, model->needs_default))
            return false;
    }
    return true;
}

static bool place(SceneAssembly *assembly, const Shape *shape) {
    if (shape->kind != SHAPE_MESH)
        return place_shape(assembly->placer, *shape);
    SceneModel *model = model_of(assembly, shape);
    return !model || place_copy(assembly->placer, &model->prototype, shape,
                                assembly->names.models.items[shape->mesh].line);
}

/* Replaces the shapes as written by those to be drawn. Without models, each keeps its place. */
static bool place_all(SceneAssembly *assembly) {
    Scene *scene = assembly->placer->scene;
    const Shape *written = scene->shapes.items;
    size_t count = scene->shapes.count;
    scene->shapes.count = 0;
    if (assembly->models.count)
        memset(&scene->shapes, 0, sizeof scene->shapes);
    for (size_t i = 0; i < count; i++)
        if (!place(assembly, &written[i]))
            return false;
    if (assembly->models.count)
        job_free(assembly->import->job, written);
    return true;
}

/* The option's image replaces the scene's own, together with its strength and turn. */
static bool place_own_environment(SceneAssembly *assembly) {
    Reference name = assembly->names.environment;
    ImageSource image = {.name = name.name,
                         .named_at = {assembly->import->scene->main_file, name.line}};
    return !name.line || *assembly->import->options->environment ||
           place_environment(assembly->placer, image, assembly->names.environment_strength,
                             assembly->names.environment_degrees);
}

bool scene_assemble(Placer *placer, uint32_t file) {
    Import *import = placer->import;
    Scene *scene = placer->scene;
    SceneAssembly assembly = {.placer = placer, .import = import};
    Bytes text;
    if (!fileset_read_text(import->fileset, file, &text) ||
        !scene_file_read(import->job, scene->main_file, text, scene, &assembly.names))
        return false;
    if (import->options->look != LOOK_AUTO)
        scene->studio = import->options->look != LOOK_CLASSIC;
    if (!mtl_open_scene(import, &assembly.names.mtl) || !read_models(&assembly) ||
        !survey_copies(&assembly) ||
        !mtl_bind_scene(import, &assembly.names.mtl, assembly.models.count, assembly.lacks_model,
                        &placer->own) ||
        !bind_models(&assembly) || !place_all(&assembly) || !place_own_environment(&assembly) ||
        !placer_finish(placer) || !missing_check(import->missing))
        return false;
    return scene->shapes.count || !assembly.lacks_model ||
           job_fail(import->job, FAULT_CONTENT, (Place){scene->main_file, 0},
                    "nothing is left to draw without the missing models; add their files");
}
