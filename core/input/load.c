#include "input/load.h"

#include "input/asset/choices.h"
#include "input/asset/read.h"
#include "input/files/path.h"
#include "input/main_file.h"
#include "input/scene/assemble.h"
#include "input/scene/parts.h"

static bool describe_model(Job *job, const Asset *asset, ModelInfo *info) {
    *info =
        (ModelInfo){asset->format->name, asset->exporter, asset->unit, .variants = asset->variants};
    for (size_t i = 0; i < asset->cameras.count; i++)
        if (!list_push(job, &info->cameras, asset->cameras.items[i].name))
            return false;
    return true;
}

/* As the scene `studio`, `model FILE`. */
static bool load_lone_model(Placer *placer, uint32_t file) {
    Import *import = placer->import;
    Prototype model = {0};
    Asset *asset = &model.asset;
    Shape copy = {.kind = SHAPE_MESH, .material = NO_INDEX, .to_world = affine_identity()};
    import->lone_model = true;
    placer->scene->studio = import->options->look != LOOK_CLASSIC;
    placer->scene->photo = import->options->look == LOOK_PHOTO;
    return asset_read(import, file, 0, asset) && choose_camera(import, asset, placer->scene) &&
           asset_bind(import, asset, true) &&
           place_copy(placer, &model, &copy, (Place){asset->path, 0}) && placer_finish(placer) &&
           describe_model(import->job, asset, &placer->scene->model) &&
           missing_check(import->missing);
}

/* On a disk the name is a path from the working folder first, even if the input is an archive. */
static bool place_chosen_environment(Placer *placer, const Disk *disk) {
    const Import *import = placer->import;
    ImageSource image = {.name = bytes_of(import->options->environment),
                         .named_at.file = import->scene->main_file};
    FilePath path;
    if (disk && path_resolve("", image.name, &path) && disk->has(disk, path.text) &&
        !disk->read(disk, import->job, path.text, &image.content))
        return false;
    return place_environment(placer, image, 1, 0);
}

/* The model that this one is compared against can't be the main one. */
static bool set_aside_earlier(FileSet *fileset, const Options *options) {
    uint32_t file = NO_INDEX;
    if (*options->against && fileset->files.count > 1 &&
        !fileset_find(fileset, NOWHERE, bytes_of(options->against), &file))
        return false;
    if (file != NO_INDEX)
        fileset->files.items[file].used = true;
    return true;
}

static bool load(FileSet *fileset, const Disk *disk, const Options *options, Scene *scene) {
    Job *job = fileset->job;
    MissingFiles missing = {
        .job = job, .fileset = fileset, .skip = options->missing == MISSING_SKIP};
    Import import = {job, options, scene, .fileset = fileset, .missing = &missing};
    Placer placer;
    MainFile main;
    if (!set_aside_earlier(fileset, options) || !main_file_choose(fileset, options->main, &main))
        return false;
    missing.main_file = scene->main_file = fileset_path(fileset, main.file);
    placer_start(&placer, &import, scene);
    if (*options->environment && !place_chosen_environment(&placer, disk))
        return false;
    if (main.is_scene && *options->camera)
        return job_fail(job, FAULT_OPTION, (Place){scene->main_file, 0},
                        "camera chooses among a lone model's cameras; a scene has its own lines "
                        "for that, such as 'lookat'");
    return (main.is_scene ? scene_assemble : load_lone_model)(&placer, main.file) &&
           check_variant(&import);
}

static bool list_unused(const FileSet *fileset, NameList *unused) {
    for (size_t i = 0; unused && i < fileset->files.count; i++)
        if (!fileset->files.items[i].used &&
            !list_push(fileset->job, unused, fileset->files.items[i].path))
            return false;
    return true;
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
    FileSet fileset;
    if (fileset_open(job, source, &fileset) && load(&fileset, source->disk, options, scene))
        return list_unused(&fileset, unused);
    hint_at_stripped_lines(job, source);
    return false;
}

bool scene_list_parts(Job *job, const FileSource *source, NameList *paths) {
    FileSet fileset;
    MainFile main;
    FileList parts = {0};
    if (!fileset_open(job, source, &fileset) || !main_file_choose(&fileset, "", &main) ||
        (main.is_scene && !scene_find_parts(&fileset, main.file, true, &parts)))
        return false;
    for (size_t i = 0; i < parts.count; i++)
        if (!list_push(job, paths, fileset_path(&fileset, parts.items[i])))
            return false;
    return true;
}
