#include "input/files/bundle.h"

#include <string.h>

#include "input/files/path.h"
#include "input/files/unpack.h"
#include "input/text/lexer.h"
#include "input/text/listing.h"
#include "input/text/text.h"

/* Adds a file that is new to the bundle, with its own copy of the path. */
static bool append_file(Bundle *bundle, BundleFile file) {
    Job *job = bundle->job;
    file.path = job_string(job, bytes_of(file.path));
    if (!file.path)
        return false;
    bundle->has_mtl_field |= file.role == ROLE_MTL;
    file.kind = file.role == ROLE_MTL ? FILE_MTL : file_type_by_name(file.path).kind;
    return names_add(job, &bundle->paths, bytes_of(file.path)) != NO_INDEX &&
           list_push(job, &bundle->files, file) && catalog_add(job, &bundle->catalog, file.path);
}

/* An upload has no outside, so a path that leads there starts at its top instead. */
static const char *kept_inside(const char *path) {
    path += *path == '/';
    while (strncmp(path, "../", 3) == 0)
        path += 3;
    return path;
}

static bool add_file(Bundle *bundle, BundleFile file) {
    static const char *const UNNAMED[] = {
        [ROLE_FILE] = "body", [ROLE_SCENE] = "scene", [ROLE_MTL] = "mtl"};
    Job *job = bundle->job;
    Path path;
    if (!path_resolve("", bytes_of(file.path), &path))
        return job_fail(job, FAULT_LIMIT, NOWHERE,
                        "the file name '%.80s...' is longer than %d bytes; shorten it", file.path,
                        MAX_NAME_BYTES);
    file.path = bundle->disk ? path.text : kept_inside(path.text);
    if (!*file.path)
        file.path = UNNAMED[file.role];

    uint32_t twin = names_find(&bundle->paths, bytes_of(file.path));
    if (twin != NO_INDEX) {
        BundleFile *first = &bundle->files.items[twin];
        first->role = file.role == ROLE_FILE ? first->role : file.role;
        return (file.content.data && bytes_equal(first->content, file.content)) ||
               job_fail(job, FAULT_REQUEST, (Place){file.path, 0},
                        "two different files are called '%s'; rename one, or keep their folders "
                        "in the names",
                        file.path);
    }
    if (bundle->files.count >= job->limits.max_files)
        return job_fail(job, FAULT_LIMIT, NOWHERE,
                        "there are more than %zu files; send fewer, or raise --max-files",
                        job->limits.max_files);
    return append_file(bundle, file);
}

static bool add_unpacked(void *context, const char *name, Bytes content) {
    return add_file(context, (BundleFile){.path = name, .content = content, .owned = true});
}

/* Beside other files, an unknown extension rules it out: many documents are zips inside. */
static bool may_be_archive(const SourceFile *file, bool alone) {
    FileKind kind = file_type_by_name(file->name).kind;
    return kind == FILE_ARCHIVE ||
           (kind == FILE_OTHER && (alone || !strchr(path_base(file->name), '.')));
}

static bool add_source(Bundle *bundle, Unpacker *unpacker, const SourceFile *given, bool alone) {
    BundleFile file = {.path = given->name, .role = given->role};
    if (!bundle->disk)
        file.content = given->content.size ? given->content : bytes_of("");
    if (!may_be_archive(given, alone))
        return add_file(bundle, file);

    file.owned = bundle->disk != NULL;
    if (file.owned && !bundle->disk->read(bundle->disk, bundle->job, file.path, &file.content))
        return false;
    FileKind kind = file_type_by_signature(file.content).kind;
    if (kind == FILE_OTHER)
        kind = file_type_by_name(file.path).kind;
    if (kind != FILE_ARCHIVE)
        return add_file(bundle, file);

    bundle->disk = NULL;
    if (!unpack(unpacker, *file.path ? file.path : NULL, file.content))
        return false;
    if (file.owned)
        job_free(bundle->job, file.content.data);
    return true;
}

bool bundle_open(Job *job, const FileSource *source, Bundle *bundle) {
    *bundle = (Bundle){.job = job, .disk = source->disk};
    Unpacker unpacker = {.job = job, .take = add_unpacked, .context = bundle};
    for (size_t i = 0; i < source->count; i++)
        if (!job_continues(job) ||
            !add_source(bundle, &unpacker, &source->files[i], source->count == 1))
            return false;
    catalog_sort(&bundle->catalog);
    return true;
}

const Catalog *bundle_catalog(Bundle *bundle, Reach reach) {
    if (bundle->disk)
        return bundle->disk->list(bundle->disk, bundle->job, reach);
    return reach <= REACH_TREE ? &bundle->catalog : NULL;
}

bool bundle_file_at(Bundle *bundle, const char *path, uint32_t *file) {
    *file = names_find(&bundle->paths, bytes_of(path));
    if (*file != NO_INDEX)
        return true;
    *file = (uint32_t)bundle->files.count;
    return append_file(bundle, (BundleFile){.path = path});
}

bool bundle_find_exactly(Bundle *bundle, Place from, Bytes name, uint32_t *file) {
    Path path;
    *file = NO_INDEX;
    if (!path_resolve(from.file ? from.file : "", name, &path))
        return true;
    *file = names_find(&bundle->paths, bytes_of(path.text));
    if (*file == NO_INDEX && bundle->disk && bundle->disk->has(bundle->disk, path.text))
        return bundle_file_at(bundle, path.text, file);
    return true;
}

static Matches best_matches(const Catalog *catalog, Place from, Bytes name) {
    Path path;
    Matches matches = {0};
    if (path_resolve(from.file ? from.file : "", name, &path))
        matches = catalog_find_whole(catalog, path.text);
    if (!matches.count && path_resolve("", name, &path))
        matches = catalog_find_ending(catalog, path.text);
    return matches;
}

static bool find_in(Bundle *bundle, const Catalog *catalog, Place from, Bytes name,
                    uint32_t *file) {
    Matches matches = best_matches(catalog, from, name);
    Listing candidates = {0};
    const char *path = NULL;
    for (const CatalogEntry *entry = matches.entries; matches.count--; entry++) {
        if (entry->least_parts <= matches.parts) {
            path = entry->path.data;
            listing_add(&candidates, "%s", path);
        }
    }
    if (candidates.count > 1)
        return job_fail(
            bundle->job, FAULT_AMBIGUOUS, from,
            "'%.*s' fits several files: %s; give more of its path, or remove the others",
            QUOTE(name), candidates.text);
    return !path || bundle_file_at(bundle, path, file);
}

bool bundle_find(Bundle *bundle, Place from, Bytes name, uint32_t *file) {
    if (name.size > MAX_NAME_BYTES)
        return job_fail(bundle->job, FAULT_LIMIT, from,
                        "the file name '%.*s...' is longer than %d bytes; shorten it", QUOTE(name),
                        MAX_NAME_BYTES);
    if (!bundle_find_exactly(bundle, from, name, file))
        return false;
    for (Reach reach = REACH_TREE; *file == NO_INDEX; reach++) {
        const Catalog *catalog = bundle_catalog(bundle, reach);
        if (!catalog)
            return job_continues(bundle->job);
        if (!find_in(bundle, catalog, from, name, file))
            return false;
    }
    return true;
}

bool bundle_read(Bundle *bundle, uint32_t file, Bytes *content) {
    BundleFile *entry = &bundle->files.items[file];
    if (!entry->content.data && bundle->disk) {
        if (!bundle->disk->read(bundle->disk, bundle->job, entry->path, &entry->content))
            return false;
        entry->owned = true;
    }
    *content = entry->content;
    return true;
}

bool bundle_read_text(Bundle *bundle, uint32_t file, Bytes *text) {
    Bytes content;
    if (!bundle_read(bundle, file, &content))
        return false;
    bundle->files.items[file].owned = false;
    return text_decode(bundle->job, bundle_path(bundle, file), content, text);
}

void bundle_release(Bundle *bundle, uint32_t file) {
    BundleFile *entry = &bundle->files.items[file];
    if (!entry->owned)
        return;
    job_free(bundle->job, entry->content.data);
    entry->content = bundle->disk ? (Bytes){0} : bytes_of("");
    entry->owned = false;
}
