#include "input/files/fileset.h"

#include <string.h>

#include "input/files/gzip.h"
#include "input/files/model_format.h"
#include "input/files/path.h"
#include "input/text/text.h"

/* Raw data, such as a glTF buffer, may start like gzip by chance. */
static bool may_be_gzipped(const FileEntry *file) {
    return file->path[path_without_gz(file->path).size] || !strchr(path_base(file->path), '.') ||
           file->kind == FILE_MODEL || file->kind == FILE_SCENE;
}

/* Adds a file that is new to the file set, with its own copy of the path. */
static bool append_file(FileSet *fileset, FileEntry file) {
    Job *job = fileset->job;
    file.path = job_string(job, bytes_of(file.path));
    if (!file.path)
        return false;
    fileset->has_mtl_field |= file.role == ROLE_MTL;
    if (file.kind == FILE_OTHER)
        file.kind = file.role == ROLE_MTL ? FILE_MTL : file_type_by_name(file.path).kind;
    file.gzipped |= may_be_gzipped(&file);
    return names_add(job, &fileset->paths, bytes_of(file.path)) != NO_INDEX &&
           list_push(job, &fileset->files, file) &&
           path_index_add(job, &fileset->path_index, file.path);
}

/* An upload has no outside, so a path that leads there starts at its top instead. */
static const char *kept_inside(const char *path) {
    path += *path == '/';
    while (strncmp(path, "../", 3) == 0)
        path += 3;
    return path;
}

static bool add_file(FileSet *fileset, FileEntry file) {
    static const char *const UNNAMED[] = {
        [ROLE_FILE] = "body", [ROLE_SCENE] = "scene", [ROLE_MTL] = "mtl"};
    Job *job = fileset->job;
    FilePath path;
    if (!path_resolve("", bytes_of(file.path), &path))
        return job_fail(job, FAULT_LIMIT, NOWHERE,
                        "the file name '%.80s...' is longer than %d bytes; shorten it", file.path,
                        MAX_NAME_BYTES);
    file.path = fileset->disk ? path.text : kept_inside(path.text);
    if (!*file.path)
        file.path = UNNAMED[file.role];

    uint32_t twin = names_find(&fileset->paths, bytes_of(file.path));
    if (twin != NO_INDEX) {
        FileEntry *first = &fileset->files.items[twin];
        first->role = file.role == ROLE_FILE ? first->role : file.role;
        return (file.content.data && bytes_equal(first->content, file.content)) ||
               job_fail(job, FAULT_REQUEST, (Place){file.path, 0},
                        "two different files are called '%s'; rename one, or keep their folders "
                        "in the names",
                        file.path);
    }
    if (fileset->files.count >= job->limits.max_files)
        return job_fail_limit(job, LIMIT_FILES, NOWHERE,
                              "there are more than %zu files; send fewer", job->limits.max_files);
    return append_file(fileset, file);
}

static bool add_unpacked(void *context, const char *name, Bytes content) {
    return add_file(context, (FileEntry){.path = name, .content = content, .owned = true});
}

bool fileset_add_archive(FileSet *fileset, const char *name, Bytes packed) {
    return unpack_archive(&fileset->unpacker, name, packed, add_unpacked, fileset);
}

/* Beside other files, an unknown extension rules it out: many documents are zips inside. */
static bool may_be_archive(const SourceFile *file, bool alone) {
    FileKind kind = file_type_by_name(file->name).kind;
    return kind == FILE_ARCHIVE ||
           (kind == FILE_OTHER && (alone || !strchr(path_base(file->name), '.')));
}

static bool is_archive(Job *job, const char *name, Bytes content, bool *verdict) {
    bool named_so = file_type_by_name(name ? name : "").kind == FILE_ARCHIVE;
    if (is_gzip(content)) {
        bool holds_tar = false, judged = gzip_holds_tar(job, name, content, &holds_tar);
        *verdict = holds_tar || named_so; /* the oldest tars have no signature */
        return judged;
    }
    FileKind kind = file_type_by_signature(content).kind;
    *verdict = kind == FILE_ARCHIVE || (kind == FILE_OTHER && named_so);
    return true;
}

static bool is_zipped_model(Bytes content) {
    return content.size > 2 && memcmp(content.data, "PK", 2) == 0 &&
           model_format_by_content(content);
}

static bool add_source(FileSet *fileset, const SourceFile *given, bool alone) {
    Job *job = fileset->job;
    FileEntry file = {.path = given->name, .role = given->role};
    if (!fileset->disk)
        file.content = given->content.size ? given->content : bytes_of("");
    if (!may_be_archive(given, alone))
        return add_file(fileset, file);

    const char *name = *file.path ? file.path : NULL;
    bool archive;
    file.owned = fileset->disk != NULL;
    file.gzipped = true;
    if ((file.owned && !fileset->disk->read(fileset->disk, job, file.path, &file.content)) ||
        !is_archive(job, name, file.content, &archive))
        return false;
    if (archive && is_zipped_model(file.content)) {
        archive = false;
        file.kind = FILE_MODEL;
    }
    if (!archive)
        return add_file(fileset, file);

    fileset->disk = NULL;
    if (!fileset_add_archive(fileset, name, file.content))
        return false;
    if (file.owned)
        job_free(job, file.content.data);
    return true;
}

bool fileset_open(Job *job, const FileSource *source, FileSet *fileset) {
    *fileset = (FileSet){.job = job, .disk = source->disk, .unpacker.job = job};
    for (size_t i = 0; i < source->count; i++)
        if (!job_continues(job) || !add_source(fileset, &source->files[i], source->count == 1))
            return false;
    path_index_sort(&fileset->path_index);
    return true;
}

const PathIndex *fileset_index(FileSet *fileset, Reach reach) {
    if (fileset->disk)
        return fileset->disk->list(fileset->disk, fileset->job, reach);
    return reach <= REACH_TREE ? &fileset->path_index : NULL;
}

bool fileset_file_at(FileSet *fileset, const char *path, uint32_t *file) {
    *file = names_find(&fileset->paths, bytes_of(path));
    if (*file != NO_INDEX)
        return true;
    *file = (uint32_t)fileset->files.count;
    return append_file(fileset, (FileEntry){.path = path});
}

static bool inflate_entry(FileSet *fileset, uint32_t file) {
    FileEntry *entry = &fileset->files.items[file];
    Bytes inflated;
    if (!unpack_gzip(&fileset->unpacker, entry->path, entry->content, &inflated))
        return false;
    fileset_release(fileset, file);
    entry->content = inflated;
    entry->owned = true;
    entry->gzipped = false;
    return true;
}

bool fileset_read(FileSet *fileset, uint32_t file, Bytes *content) {
    FileEntry *entry = &fileset->files.items[file];
    if (!entry->content.data && fileset->disk) {
        if (!fileset->disk->read(fileset->disk, fileset->job, entry->path, &entry->content))
            return false;
        entry->owned = true;
        entry->gzipped = may_be_gzipped(entry);
    }
    if (entry->gzipped && is_gzip(entry->content) && !inflate_entry(fileset, file))
        return false;
    *content = entry->content;
    return true;
}

bool fileset_read_text(FileSet *fileset, uint32_t file, Bytes *text) {
    Bytes content;
    if (!fileset_read(fileset, file, &content))
        return false;
    fileset->files.items[file].owned = false;
    return text_decode(fileset->job, fileset_path(fileset, file), content, text);
}

void fileset_release(FileSet *fileset, uint32_t file) {
    FileEntry *entry = &fileset->files.items[file];
    if (!entry->owned)
        return;
    job_free(fileset->job, entry->content.data);
    entry->content = fileset->disk ? (Bytes){0} : bytes_of("");
    entry->owned = false;
}
