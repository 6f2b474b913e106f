#include "input/asset/read.h"

#include "input/asset/udim.h"
#include "input/files/path.h"

/* Content outweighs the name, except that many foreign formats are archives inside. */
static FileType type_of(const char *path, Bytes content) {
    FileType named = file_type_by_name(path), found = file_type_by_signature(content);
    const ModelFormat *model = model_format_by_content(content);
    if (model && (named.kind == FILE_ARCHIVE || found.kind != FILE_OTHER))
        return (FileType){FILE_MODEL, model->name};
    bool is_damaged_package = found.kind == FILE_ARCHIVE && (path_has_extension(path, ".3mf") ||
                                                             path_has_extension(path, ".zae"));
    return file_kind_is_foreign(named.kind) || found.kind == FILE_OTHER || is_damaged_package
               ? named
               : found;
}

bool check_renderable(Job *job, const char *path, Bytes content) {
    FileType type = type_of(path, content);
    Place place = {path, 0};
    switch (type.kind) {
    case FILE_FOREIGN_MODEL:
        return job_fail(job, FAULT_UNSUPPORTED, place,
                        "raypost doesn't read %s models; export it as %s", type.name,
                        model_format_names().text);
    case FILE_FOREIGN_ARCHIVE:
        return job_fail(job, FAULT_UNSUPPORTED, place,
                        "raypost doesn't read %s archives; pack the files as zip, tar or tar.gz",
                        type.name);
    case FILE_ARCHIVE:
        return job_fail(job, FAULT_UNSUPPORTED, place,
                        "this is a %s archive inside another, or under the wrong extension; "
                        "unpack it first",
                        type.name);
    case FILE_LFS_POINTER:
        return job_fail(job, FAULT_UNSUPPORTED, place,
                        "this is only a Git LFS pointer; fetch the file with 'git lfs pull'");
    case FILE_IMAGE:
    case FILE_MTL:
        return job_fail(job, FAULT_UNSUPPORTED, place,
                        "this is in the %s format, so it is neither a scene nor a model",
                        type.name);
    default:
        return true;
    }
}

/* What is nothing else goes to the OBJ reader, whose errors name a line. */
static const ModelFormat *format_of(const char *path, Bytes content) {
    const ModelFormat *format = model_format_by_content(content);
    format = format ? format : model_format_by_name(path);
    return format ? format : model_format_by_name(".obj");
}

static bool embeds_images(const Asset *asset) {
    for (size_t i = 0; i < asset->images.count; i++)
        if (asset->images.items[i].content.data)
            return true;
    return false;
}

/* The reader's first warning, if it gave one, tells what was left out. */
static bool fail_empty(Job *job, const char *path, size_t warning) {
    bool told = warning < job_warnings_kept(job);
    return job_fail(job, FAULT_CONTENT, (Place){path, 0}, "the model has nothing to draw%s%s",
                    told ? ": " : "", told ? job->warnings[warning].text : "");
}

bool asset_read(Import *import, uint32_t file, size_t order, Asset *asset) {
    FileSet *fileset = import->fileset;
    const char *path = fileset_path(fileset, file);
    size_t earlier_warnings = import->job->warning_count;
    Bytes content;
    fileset->files.items[file].used = true;
    if (!fileset_read(fileset, file, &content) || !check_renderable(import->job, path, content))
        return false;
    *asset = (Asset){path, format_of(path, content), order, .default_material = NO_INDEX};
    if (!asset->format->read(import, content, asset))
        return false;
    for (size_t i = 0; i < asset->variants.count; i++)
        if (!list_push(import->job, &import->variants, asset->variants.items[i]))
            return false;
    if (!embeds_images(asset))
        fileset_release(fileset, file);
    return asset->instances.count || import->missing->listing.count ||
           fail_empty(import->job, path, earlier_warnings);
}

bool asset_bind(Import *import, Asset *asset, bool needs_default) {
    return (!asset->bind || asset->bind(import, asset, needs_default)) &&
           asset_split_udim(import, asset);
}
