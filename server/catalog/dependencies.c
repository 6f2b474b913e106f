#include "catalog/dependencies.h"

#include <stdio.h>
#include <stdlib.h>

#include "catalog/disk_index.h"
#include "catalog/paths.h"
#include "catalog/reach.h"
#include "json.h"

static const char *const REACH_NAMES[REACH_COUNT] = {"folder", "tree", "root"};

static void add_relative(DiskView *view, const char *relative) {
    Dependencies *found = &view->dependencies;
    if (!relative || names_find(&found->paths, bytes_of(relative)) != NO_INDEX)
        return;
    const char *folder = path_join(view->job, view->input->base, "-");
    FilePath path;
    if (folder && path_resolve(folder, bytes_of(relative), &path) &&
        list_push(view->job, &found->digests, disk_digest(view, path.text)))
        names_add(view->job, &found->paths, bytes_of(relative));
}

static bool could_be_read(const DiskView *view, const char *path) {
    const Input *input = view->input;
    if (path_below(input->base, path))
        return true;
    const char *real = input->volume->real_path(input->volume, view->job, path);
    return real && is_in_reach(view, real);
}

/* A path out of reach, such as one from the artist's machine, counts only as a name to search for.
 */
void dependencies_add(DiskView *view, const char *path) {
    const Input *input = view->input;
    FilePath beside;
    if (!could_be_read(view, path)) {
        if (!path_resolve(input->name, bytes_of(path_base(path)), &beside))
            return;
        path = beside.text;
    }
    add_relative(view, path_relative(view->job, input->base, path));
}

static void hash_entry(Hash *hash, const DiskView *view, const PathEntry *entry) {
    const char *relative = path_relative(view->job, view->input->base, entry->path.data);
    hash_add_text(hash, relative ? relative : "");
    hash_add_text(hash, entry->least_parts ? "reserved" : "");
    job_free(view->job, relative);
}

/* A model without materials takes the spare MTL or the only image beside it, if it is alone. */
static void hash_company(Hash *hash, const DiskView *view, const PathIndex *index) {
    enum { SEVERAL = 2 };
    bool is_scene = file_type_by_name(view->input->name).kind == FILE_SCENE;
    uint8_t models = 0, scenes = 0;
    for (const PathEntry *entry = index->items; entry < index->items + index->count; entry++) {
        models += entry->kind == FILE_MODEL && models < SEVERAL;
        scenes += entry->kind == FILE_SCENE && scenes < SEVERAL;
        if (entry->kind == FILE_MTL || (is_scene && entry->kind == FILE_MODEL) ||
            (entry->kind == FILE_IMAGE && index->count <= SEVERAL))
            hash_entry(hash, view, entry);
    }
    hash_add(hash, BYTES_OF_VALUE(models));
    hash_add(hash, BYTES_OF_VALUE(scenes));
}

static void hash_matches(Hash *hash, const DiskView *view, const PathIndex *index,
                         const char *name) {
    Matches matches = path_index_find_ending(index, name);
    for (size_t i = 0; i < matches.count; i++)
        hash_entry(hash, view, &matches.entries[i]);
}

/* A search finds a file of the same name, or an image of that name in another format. */
static void hash_namesakes(Hash *hash, const DiskView *view, const PathIndex *index,
                           const char *path) {
    Bytes stem = path_stem(path_base(path));
    hash_matches(hash, view, index, path_base(path));
    for (const ImageFormat *format = IMAGE_FORMATS; format->name; format++) {
        for (const char *const *extension = format->extensions; *extension; extension++) {
            FilePath other;
            snprintf(other.text, sizeof other.text, "%.*s%s", (int)stem.size, stem.data,
                     *extension);
            hash_matches(hash, view, index, other.text);
        }
    }
}

typedef struct {
    const char *path, *digest;
} File;

static int by_path(const void *left, const void *right) {
    return strcmp(((const File *)left)->path, ((const File *)right)->path);
}

/* Threads may ask in any order. NULL if the job has failed. */
static File *sorted_files(const DiskView *view) {
    const Dependencies *found = &view->dependencies;
    size_t count = found->paths.names.count;
    File *files = job_alloc(view->job, count, sizeof *files);
    for (size_t i = 0; files && i < count; i++)
        files[i] = (File){found->paths.names.items[i].data, found->digests.items[i].text};
    if (files)
        qsort(files, count, sizeof *files, by_path);
    return files;
}

/* NULL for one that isn't set or has no bearing. A file goes by its name, wherever it lies. */
static const char *shown_option(const Catalog *catalog, const DiskView *view, size_t index) {
    const char *text = catalog_option(catalog, view->input, index);
    return text && OPTION_TABLE[index].kind == OPTION_FILE_NAME ? path_base(text) : text;
}

static void hash_setting(Hash *hash, const Catalog *catalog, DiskView *view) {
    hash_add_text(hash, RAYPOST_VERSION);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const char *text = shown_option(catalog, view, i);
        if (text) {
            hash_add_text(hash, OPTION_TABLE[i].name);
            hash_add_text(hash, text);
        }
    }
    FilePath environment;
    if (*view->options.environment &&
        path_resolve("", bytes_of(view->options.environment), &environment))
        hash_add_text(hash, disk_digest(view, environment.text).text);
    const char *root = view->input->volume == &DISK ? view->workspace->root : NULL;
    root = root ? path_relative(view->job, view->input->base, root) : NULL;
    hash_add_text(hash, root ? root : "");
}

static Digest fingerprint(const Catalog *catalog, DiskView *view, const File *files) {
    size_t count = view->dependencies.paths.names.count;
    Hash hash = hash_begin();
    hash_setting(&hash, catalog, view);
    for (size_t i = 0; i < count; i++) {
        hash_add_text(&hash, files[i].path);
        hash_add_text(&hash, files[i].digest);
    }
    for (Reach reach = REACH_FOLDER; reach <= REACH_ROOT; reach++) {
        const PathIndex *index =
            view->dependencies.searched[reach] ? disk_index(view, view->job, reach) : NULL;
        hash_add_text(&hash, REACH_NAMES[reach]);
        if (index && reach == REACH_FOLDER)
            hash_company(&hash, view, index);
        for (size_t i = 0; index && reach != REACH_FOLDER && i < count; i++)
            hash_namesakes(&hash, view, index, files[i].path);
    }
    return hash_end(&hash);
}

static bool describe_options(const Catalog *catalog, const DiskView *view, cJSON *entry) {
    cJSON *options = cJSON_AddObjectToObject(entry, "options");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const char *text = shown_option(catalog, view, i);
        if (text && !json_add(options, OPTION_TABLE[i].name, json_text(text)))
            return false;
    }
    return options;
}

static cJSON *json_file(File file) {
    cJSON *object = cJSON_CreateObject();
    return json_if(json_add(object, "path", json_text(file.path)) &&
                       cJSON_AddStringToObject(object, "sha256", file.digest),
                   object);
}

bool dependencies_describe(const Catalog *catalog, DiskView *view, cJSON *entry) {
    const File *files = sorted_files(view);
    bool whole = files && describe_options(catalog, view, entry);
    cJSON *inputs = cJSON_AddArrayToObject(entry, "inputs");
    cJSON *absent = cJSON_AddArrayToObject(entry, "absent");
    cJSON *searched = cJSON_AddArrayToObject(entry, "searched");
    for (size_t i = 0; whole && i < view->dependencies.paths.names.count; i++)
        whole = *files[i].digest ? json_add(inputs, NULL, json_file(files[i]))
                                 : json_add(absent, NULL, json_text(files[i].path));
    for (Reach reach = REACH_FOLDER; whole && reach <= REACH_ROOT; reach++)
        whole = !view->dependencies.searched[reach] ||
                json_add(searched, NULL, json_text(REACH_NAMES[reach]));
    return whole && inputs && absent && searched &&
           cJSON_AddStringToObject(entry, "fingerprint", fingerprint(catalog, view, files).text);
}

bool dependencies_hold(const Catalog *catalog, DiskView *view, const cJSON *entry) {
    const cJSON *item;
    dependencies_add(view, view->input->name);
    cJSON_ArrayForEach(item, json_member(entry, "inputs"))
        add_relative(view, json_string(item, "path"));
    cJSON_ArrayForEach(item, json_member(entry, "absent"))
        add_relative(view, cJSON_GetStringValue(item));
    cJSON_ArrayForEach(item, json_member(entry, "searched")) for (Reach reach = REACH_FOLDER;
                                                                  reach <= REACH_ROOT; reach++)
        view->dependencies.searched[reach] |=
        cJSON_IsString(item) && strcmp(item->valuestring, REACH_NAMES[reach]) == 0;
    const File *files = sorted_files(view);
    return files &&
           strcmp(fingerprint(catalog, view, files).text, json_string(entry, "fingerprint")) == 0 &&
           job_continues(view->job);
}
