/* From paths and unpacked files to a catalogue's inputs. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "catalog/catalog.h"
#include "catalog/glob.h"
#include "catalog/paths.h"
#include "catalog/rules.h"

/* A file that is named keeps its path under --root. */
static bool locate(Catalog *catalog, Input *input, bool found) {
    Job *arena = catalog->arena;
    const char *top = catalog->workspace.real_root;
    const char *between = input->named && top ? path_below(top, input->real_root) : NULL;
    const char *below =
        input->named ? NULL : path_below(input->root, found ? input->path : input->name);
    input->key = path_join(arena, between ? between : "", below ? below : path_base(input->path));
    input->base =
        between && input->key ? folder_holding(arena, input->name, input->key) : input->root;
    return job_continues(arena);
}

static bool matches_any(const NameList *patterns, const char *path) {
    for (size_t i = 0; i < patterns->count; i++)
        if (glob_matches(patterns->items[i], path))
            return true;
    return false;
}

static bool is_chosen(const CatalogOptions *options, const char *key) {
    return (!options->include.count || matches_any(&options->include, key)) &&
           !matches_any(&options->exclude, key);
}

static bool count_skipped(Catalog *catalog, const char *format) {
    for (size_t i = 0; i < catalog->skipped.count; i++)
        if (strcmp(catalog->skipped.items[i].format, format) == 0)
            return ++catalog->skipped.items[i].count;
    return list_push(catalog->arena, &catalog->skipped, ((Skipped){format, 1}));
}

/* `found` is for a file that nobody asked for by its name, which may be left out. */
static bool add_input(Catalog *catalog, Input input, bool found) {
    Job *arena = catalog->arena;
    bool skipped = false;
    input.name = path_tidied(arena, input.path);
    if (!input.name || !locate(catalog, &input, found))
        return false;
    if (found && !is_chosen(catalog->options, input.key))
        return true;
    if (strlen(input.name) > MAX_NAME_BYTES)
        input.obstacle = text_printed(arena, "the path is longer than %d bytes", MAX_NAME_BYTES);
    if (!input.obstacle && !rules_apply(catalog, &input, &skipped))
        return false;
    if (found && skipped)
        return true;
    catalog->has_gaps |= input.obstacle != NULL;
    FileType type = file_type_by_name(input.path);
    if (found && type.kind == FILE_FOREIGN_MODEL)
        return count_skipped(catalog, type.name);
    return job_continues(arena) && list_push(arena, &catalog->inputs, input);
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const Found *)left)->path, ((const Found *)right)->path);
}

static bool add_found(Catalog *catalog, Input input, const Found *file) {
    FileKind kind = file_type_by_name(file->path).kind;
    input.path = *file->path ? file->path : ".";
    if (file->error)
        input.obstacle =
            text_printed(catalog->arena, "can't list the folder: %s", strerror(file->error));
    else if (kind != FILE_SCENE && kind != FILE_MODEL && kind != FILE_FOREIGN_MODEL)
        return true;
    return add_input(catalog, input, true);
}

static bool add_folder(Catalog *catalog, Input input) {
    Job *arena = catalog->arena;
    const CatalogOptions *options = catalog->options;
    if (!list_push(arena, &catalog->sources, ((Source){input.volume, input.root})))
        return false;
    if (*options->options.main) {
        input.path = path_join(arena, input.root, options->options.main);
        return input.path && add_input(catalog, input, false);
    }
    FoundList found = {0};
    catalog->has_folders = true;
    if (!volume_walk(input.volume, arena, input.root, SIZE_MAX, &found))
        return false;
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_path);
    size_t count_before = catalog->inputs.count;
    for (size_t i = 0; i < found.count; i++)
        if (!add_found(catalog, input, &found.items[i]))
            return false;
    job_free(arena, found.items);
    if (catalog->inputs.count > count_before || catalog->admits_none)
        return true;
    input.obstacle = text_printed(
        arena, "the folder holds no scene (.scn, .scene) and no model (%s)%s",
        model_format_names().text,
        options->include.count || options->exclude.count ? " that the patterns choose" : "");
    return add_input(catalog, input, false);
}

bool catalog_add_path(Catalog *catalog, const char *path) {
    Job *arena = catalog->arena;
    struct stat status;
    int error = stat(path, &status) == 0 ? 0 : errno;
    bool is_folder = !error && S_ISDIR(status.st_mode);
    Input input = {.volume = &DISK, .path = path, .named = !is_folder};
    const char *folder = is_folder ? path : folder_of(arena, path);
    input.root = folder ? path_tidied(arena, folder) : NULL;
    input.real_root = input.root ? real_path(arena, folder) : NULL;
    if (error)
        input.obstacle = text_printed(arena, "can't read the file: %s", strerror(error));
    return input.real_root &&
           (is_folder ? add_folder(catalog, input) : add_input(catalog, input, false));
}

bool catalog_add_unpacked(Catalog *catalog, const Run *unpacked, const char *archive) {
    Job *arena = catalog->arena;
    const Volume *volume = volume_in_memory(arena, unpacked->files.items, unpacked->files.count);
    NameList folders = {0};
    FoundList files = {0};
    if (!volume || !volume->list(volume, arena, "", &folders, &files))
        return false;
    const char *main = catalog->options->options.main;
    bool is_wrapped = folders.count == 1 && !files.count &&
                      !(*main && volume_type_at(volume, arena, main) == NODE_FILE);
    Input input = {.volume = volume, .archive = archive, .root = is_wrapped ? *folders.items : ""};
    input.path = input.root;
    input.real_root = volume->real_path(volume, arena, input.root);
    return input.real_root && add_folder(catalog, input);
}

/* Adds the real places of the files that a scene draws or includes. A bad scene is reported when
 * its turn comes to be rendered. */
static bool note_parts(Catalog *catalog, Input *scene, NameTable *parts) {
    Job job, *arena = catalog->arena;
    DiskView view;
    Run run;
    catalog_begin_job(catalog, scene, &job, &view);
    catalog_run(catalog, &view, ACTION_LIST_PARTS, &run);
    for (size_t i = 0; i < run.names.count; i++) {
        const char *real = scene->volume->real_path(scene->volume, arena, run.names.items[i]);
        if (real)
            names_add(arena, parts, bytes_of(real));
    }
    job_end(&job);
    return job_continues(arena);
}

static bool is_a(const Input *input, FileKind kind) {
    return !input->obstacle && file_type_by_name(input->path).kind == kind;
}

bool catalog_drop_parts(Catalog *catalog) {
    Input *inputs = catalog->inputs.items;
    size_t count = catalog->inputs.count, kept = 0;
    bool has_found = false;
    for (size_t i = 0; i < count && count > 1 && !has_found; i++)
        has_found = !inputs[i].named;
    NameTable parts = {0};
    for (size_t i = 0; i < count && has_found; i++)
        if (is_a(&inputs[i], FILE_SCENE) && !note_parts(catalog, &inputs[i], &parts))
            return false;
    for (const Input *input = inputs; input < inputs + count; input++) {
        bool may_be_part = parts.names.count && !input->named && !input->obstacle;
        const char *real =
            may_be_part ? input->volume->real_path(input->volume, catalog->arena, input->path)
                        : NULL;
        if (!real || names_find(&parts, bytes_of(real)) == NO_INDEX)
            inputs[kept++] = *input;
    }
    catalog->inputs.count = kept;
    return job_continues(catalog->arena);
}
