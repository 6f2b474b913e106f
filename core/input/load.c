#include "input/load.h"

#include <string.h>

#include "input/files/main_file.h"
#include "input/material/binding.h"

/* How near a model's lowest point must be to 0, as a share of its size, for it to stand there. */
#define STANDING_MARGIN 0.02

/* A transformed model may reach this far; its square still fits a float with room to spare. */
#define MAX_REACH (1000 * MAX_MAGNITUDE)

typedef struct {
    Job *job;
    Scene *scene;
    FileSet fileset;
    MissingFiles missing;
    Binding binding;
    NameTable model_paths; /* numbered as the scene's meshes */
    size_t triangles;      /* in the meshes so far, each counted once */
} Loader;

static bool is_stl(const char *path, Bytes content) {
    FileType named = file_type_by_name(path);
    return looks_like_stl(content) ||
           (named.kind == FILE_MODEL && strcmp(named.name, "STL") == 0 && !looks_like_obj(content));
}

static bool read_model(Loader *loader, uint32_t file, size_t line) {
    Job *job = loader->job;
    LoadedModel loaded = {.path = fileset_path(&loader->fileset, file), .line = line};
    Bytes content;
    loader->fileset.files.items[file].used = true;
    if (!fileset_read(&loader->fileset, file, &content) ||
        !main_file_check_format(job, loaded.path, content))
        return false;
    loaded.is_stl = is_stl(loaded.path, content);
    size_t room = job->limits.max_primitives - loader->triangles;
    if (!(loaded.is_stl ? stl_read : obj_read)(job, loaded.path, content, room, &loaded.model))
        return false;
    fileset_release(&loader->fileset, file);
    loader->triangles += loaded.model.mesh.triangle_count;
    return list_push(job, &loader->scene->meshes, loaded.model.mesh) &&
           list_push(job, &loader->binding.models, loaded);
}

/* `mesh` becomes NO_INDEX if the file is missing. */
static bool find_mesh(Loader *loader, Mention name, uint32_t *mesh) {
    Place place = {loader->scene->main_file, name.line};
    uint32_t file;
    *mesh = NO_INDEX;
    if (!job_continues(loader->job) || !fileset_find(&loader->fileset, place, name.name, &file))
        return false;
    if (file == NO_INDEX) {
        loader->binding.lacks_model = true;
        return missing_add(&loader->missing, place, name.name, NULL, true);
    }
    *mesh = names_add(loader->job, &loader->model_paths,
                      bytes_of(fileset_path(&loader->fileset, file)));
    return *mesh < loader->scene->meshes.count ||
           (*mesh != NO_INDEX && read_model(loader, file, name.line));
}

static bool is_within_reach(const Affine *map, Bounds bounds) {
    for (int row = 0; row < 3; row++) {
        double reach = 0;
        for (int axis = 0; axis < 3; axis++)
            reach += fabs(map->rows[row].at[axis]) *
                     fmax(fabs(bounds.low.at[axis]), fabs(bounds.high.at[axis]));
        if (reach > MAX_REACH)
            return false;
    }
    return true;
}

/* Points the shapes at their meshes, drops those that have none, and counts all the copies. */
static bool place_meshes(Loader *loader, const uint32_t *meshes) {
    Scene *scene = loader->scene;
    size_t kept = 0, primitives = scene->shapes.count;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        Shape *shape = &scene->shapes.items[i];
        if (shape->kind == SHAPE_MESH) {
            Place place = {scene->main_file, loader->binding.names.models.items[shape->mesh].line};
            shape->mesh = meshes[shape->mesh];
            if (shape->mesh == NO_INDEX)
                continue;
            const Mesh *mesh = &scene->meshes.items[shape->mesh];
            primitives += mesh->triangle_count - 1;
            if (primitives > loader->job->limits.max_primitives)
                return scene_fail_primitives(loader->job, place);
            if (!is_within_reach(&shape->to_world, mesh->bounds))
                return job_fail(loader->job, FAULT_CONTENT, place,
                                "the model reaches beyond %g from the origin; scale it down",
                                MAX_REACH);
        }
        if (kept++ != i)
            scene->shapes.items[kept - 1] = *shape;
    }
    scene->shapes.count = kept;
    return true;
}

static bool read_scene(Loader *loader, uint32_t file) {
    const MentionList *models = &loader->binding.names.models;
    Bytes text;
    if (!fileset_read_text(&loader->fileset, file, &text) ||
        !scene_file_read(loader->job, loader->scene->main_file, text, loader->scene,
                         &loader->binding.names))
        return false;
    if (!models->count)
        return true;
    uint32_t *meshes = job_alloc(loader->job, models->count, sizeof *meshes);
    for (size_t i = 0; meshes && i < models->count; i++)
        if (!find_mesh(loader, models->items[i], &meshes[i]))
            return false;
    return meshes && place_meshes(loader, meshes);
}

/* As the scene `studio`, `model FILE`. */
static bool read_lone_model(Loader *loader, uint32_t file) {
    Shape shape = {.kind = SHAPE_MESH, .material = NO_INDEX, .to_world = affine_identity()};
    loader->scene->studio = loader->binding.lone_model = true;
    return read_model(loader, file, 0) && list_push(loader->job, &loader->scene->shapes, shape) &&
           list_push(loader->job, &loader->binding.names.models, (Mention){0}) &&
           place_meshes(loader, (uint32_t[]){0});
}

static bool stands_on(Bounds bounds, int axis) {
    return fabs(bounds.low.at[axis]) <= STANDING_MARGIN * bounds_size(bounds).at[axis];
}

static bool is_identity(const Affine *map) {
    Affine identity = affine_identity();
    bool same = vec3_length(map->shift) == 0;
    for (int row = 0; row < 3; row++)
        same &= vec3_length(vec3_sub(map->rows[row], identity.rows[row])) == 0;
    return same;
}

/* A scene has y up, unless all it does is to show one model in the studio. */
static bool guess_z_up(const Loader *loader) {
    const Scene *scene = loader->scene;
    const Shape *shape = scene->shapes.items;
    if (!loader->binding.lone_model &&
        !(scene->studio && !scene->has_camera && scene->shapes.count == 1 &&
          shape->kind == SHAPE_MESH && is_identity(&shape->to_world)))
        return false;
    Bounds bounds = scene->meshes.items[shape->mesh].bounds;
    return loader->binding.models.items[shape->mesh].is_stl ||
           (bounds_size(bounds).z > 0 && stands_on(bounds, 2) && !stands_on(bounds, 1));
}

static bool list_unused(const FileSet *fileset, NameList *unused) {
    for (size_t i = 0; unused && i < fileset->files.count; i++)
        if (!fileset->files.items[i].used &&
            !list_push(fileset->job, unused, fileset->files.items[i].path))
            return false;
    return true;
}

static bool load(Loader *loader, const Options *options) {
    Scene *scene = loader->scene;
    MainFile main;
    if (!main_file_choose(&loader->fileset, options->main, &main))
        return false;
    scene->main_file = fileset_path(&loader->fileset, main.file);
    loader->binding.libraries = (Libraries){
        .fileset = &loader->fileset, .missing = &loader->missing, .main_file = scene->main_file};
    if (!(main.is_scene ? read_scene : read_lone_model)(loader, main.file))
        return false;
    if (options->look != LOOK_AUTO)
        scene->studio = options->look == LOOK_STUDIO;
    scene->z_up = options->up == UP_AUTO ? guess_z_up(loader) : options->up == UP_Z;
    if (!bind_materials(&loader->binding) || !missing_check(&loader->missing))
        return false;
    return scene->shapes.count || !loader->binding.lacks_model ||
           job_fail(loader->job, FAULT_CONTENT, (Place){scene->main_file, 0},
                    "nothing is left to draw without the missing models; add their files");
}

/* Some clients strip a body's line ends, and the error that follows wouldn't tell why. */
static void hint_at_stripped_lines(Job *job, const FileSource *source) {
    const SourceFile *file = source->files;
    Problem *problem = &job->problem;
    if (source->count != 1 || source->disk || *file->name || file->role != ROLE_FILE ||
        !file->content.size ||
        (problem->fault != FAULT_CONTENT && problem->fault != FAULT_UNSUPPORTED &&
         problem->fault != FAULT_MISSING_FILE) ||
        memchr(file->content.data, '\n', file->content.size) ||
        memchr(file->content.data, '\r', file->content.size) ||
        memchr(file->content.data, '\0', file->content.size))
        return;
    problem->lacks_line_ends = true;
}

bool scene_load(Job *job, const FileSource *source, const Options *options, Scene *scene,
                NameList *unused) {
    *scene = scene_empty();
    Loader loader = {.job = job,
                     .scene = scene,
                     .missing = {.job = job,
                                 .fileset = &loader.fileset,
                                 .skip = options->missing == MISSING_SKIP},
                     .binding = {.job = job, .scene = scene}};
    if (fileset_open(job, source, &loader.fileset) && load(&loader, options))
        return list_unused(&loader.fileset, unused);
    hint_at_stripped_lines(job, source);
    return false;
}

bool scene_list_models(Job *job, const FileSource *source, NameList *models) {
    FileSet fileset;
    MainFile main;
    MentionList names = {0};
    Bytes text;
    if (!fileset_open(job, source, &fileset) || !main_file_choose(&fileset, "", &main))
        return false;
    const char *path = fileset_path(&fileset, main.file);
    if (main.is_scene && !(fileset_read_text(&fileset, main.file, &text) &&
                           scene_file_models(job, path, text, &names)))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        uint32_t file;
        if (!fileset_find(&fileset, (Place){path, names.items[i].line}, names.items[i].name, &file))
            return false;
        if (file == NO_INDEX || fileset.files.items[file].used)
            continue;
        fileset.files.items[file].used = true;
        if (!list_push(job, models, fileset_path(&fileset, file)))
            return false;
    }
    return true;
}
