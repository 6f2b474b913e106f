#include "input/files/fileset.h"

#include <string.h>

#include "input/files/path.h"
#include "input/files/unpack.h"
#include "input/text/lexer.h"
#include "input/text/listing.h"
#include "input/text/text.h"

/* Adds a file that is new to the file set, with its own copy of the path. */
static bool append_file(FileSet *fileset, FileEntry file) {
    Job *job = fileset->job;
    file.path = job_string(job, bytes_of(file.path));
    if (!file.path)
        return false;
    fileset->has_mtl_field |= file.role == ROLE_MTL;
    file.kind = file.role == ROLE_MTL ? FILE_MTL : file_type_by_name(file.path).kind;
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
    Path path;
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

/* Beside other files, an unknown extension rules it out: many documents are zips inside. */
static bool may_be_archive(const SourceFile *file, bool alone) {
    FileKind kind = file_type_by_name(file->name).kind;
    return kind == FILE_ARCHIVE ||
           (kind == FILE_OTHER && (alone || !strchr(path_base(file->name), '.')));
}

static bool add_source(FileSet *fileset, Unpacker *unpacker, const SourceFile *given, bool alone) {
    FileEntry file = {.path = given->name, .role = given->role};
    if (!fileset->disk)
        file.content = given->content.size ? given->content : bytes_of("");
    if (!may_be_archive(given, alone))
        return add_file(fileset, file);

    file.owned = fileset->disk != NULL;
    if (file.owned && !fileset->disk->read(fileset->disk, fileset->job, file.path, &file.content))
        return false;
    FileKind kind = file_type_by_signature(file.content).kind;
    if (kind == FILE_OTHER)
        kind = file_type_by_name(file.path).kind;
    if (kind != FILE_ARCHIVE)
        return add_file(fileset, file);

    fileset->disk = NULL;
    if (!unpack(unpacker, *file.path ? file.path : NULL, file.content))
        return false;
    if (file.owned)
        job_free(fileset->job, file.content.data);
    return true;
}

bool fileset_open(Job *job, const FileSource *source, FileSet *fileset) {
    *fileset = (FileSet){.job = job, .disk = source->disk};
    Unpacker unpacker = {.job = job, .take = add_unpacked, .context = fileset};
    for (size_t i = 0; i < source->count; i++)
        if (!job_continues(job) ||
            !add_source(fileset, &unpacker, &source->files[i], source->count == 1))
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

bool fileset_find_exactly(FileSet *fileset, Place from, Bytes name, uint32_t *file) {
    Path path;
    *file = NO_INDEX;
    if (!path_resolve(from.file ? from.file : "", name, &path))
        return true;
    *file = names_find(&fileset->paths, bytes_of(path.text));
    if (*file == NO_INDEX && fileset->disk && fileset->disk->has(fileset->disk, path.text))
        return fileset_file_at(fileset, path.text, file);
    return true;
}

static Matches best_matches(const PathIndex *path_index, Place from, Bytes name) {
    Path path;
    Matches matches = {0};
    if (path_resolve(from.file ? from.file : "", name, &path))
        matches = path_index_find_whole(path_index, path.text);
    if (!matches.count && path_resolve("", name, &path))
        matches = path_index_find_ending(path_index, path.text);
    return matches;
}

static bool find_in(FileSet *fileset, const PathIndex *path_index, Place from, Bytes name,
                    uint32_t *file) {
    Matches matches = best_matches(path_index, from, name);
    Listing candidates = {0};
    const char *path = NULL;
    for (const PathEntry *entry = matches.entries; matches.count--; entry++) {
        if (entry->least_parts <= matches.parts) {
            path = entry->path.data;
            listing_add(&candidates, "%s", path);
        }
    }
    if (candidates.count > 1)
        return job_fail(
            fileset->job, FAULT_AMBIGUOUS, from,
            "'%.*s' fits several files: %s; give more of its path, or remove the others",
            QUOTE(name), candidates.text);
    return !path || fileset_file_at(fileset, path, file);
}

bool fileset_find(FileSet *fileset, Place from, Bytes name, uint32_t *file) {
    if (name.size > MAX_NAME_BYTES)
        return job_fail(fileset->job, FAULT_LIMIT, from,
                        "the file name '%.*s...' is longer than %d bytes; shorten it", QUOTE(name),
                        MAX_NAME_BYTES);
    if (!fileset_find_exactly(fileset, from, name, file))
        return false;
    for (Reach reach = REACH_TREE; *file == NO_INDEX; reach++) {
        const PathIndex *path_index = fileset_index(fileset, reach);
        if (!path_index)
            return job_continues(fileset->job);
        if (!find_in(fileset, path_index, from, name, file))
            return false;
    }
    return true;
}

bool fileset_read(FileSet *fileset, uint32_t file, Bytes *content) {
    FileEntry *entry = &fileset->files.items[file];
    if (!entry->content.data && fileset->disk) {
        if (!fileset->disk->read(fileset->disk, fileset->job, entry->path, &entry->content))
            return false;
        entry->owned = true;
    }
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
