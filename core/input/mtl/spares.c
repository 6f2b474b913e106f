#include "input/mtl/spares.h"

#include "input/files/path.h"
#include "input/text/lexer.h"

static bool is_unused_beside_main(const Import *import, const PathEntry *entry) {
    const FileSet *fileset = import->fileset;
    uint32_t file = names_find(&fileset->paths, entry->path);
    return path_same_folder(entry->path.data, import->scene->main_file) &&
           (file == NO_INDEX || !fileset->files.items[file].used);
}

/* Whether the folder has a scene or model that is no part of this picture. */
static bool is_shared(const Import *import, const PathIndex *folder) {
    for (const PathEntry *entry = folder->items; entry < folder->items + folder->count; entry++)
        if ((entry->kind == FILE_SCENE || entry->kind == FILE_MODEL) &&
            is_unused_beside_main(import, entry))
            return true;
    return false;
}

/* For chair.obj, that is chair.mtl or chair.obj.mtl. */
static bool is_named_after(const char *library, const char *main_file) {
    Bytes name = path_stem(path_base(library));
    const char *own = path_base(main_file);
    return (name.size == path_without_gz(own).size || name.size == path_stem(own).size) &&
           strncasecmp(name.data, own, name.size) == 0;
}

bool spares_read(LibrarySet *set) {
    const Import *import = set->import;
    FileSet *fileset = import->fileset;
    if (set->spares_read)
        return true;
    set->spares_read = true;
    for (uint32_t file = 0; file < fileset->files.count; file++)
        if (fileset->files.items[file].role == ROLE_MTL && !fileset->files.items[file].used &&
            !library_list_add(set, &set->spares, file, 0))
            return false;

    const PathIndex *folder = fileset_index(fileset, REACH_FOLDER);
    if (!folder)
        return false;
    bool shared = is_shared(import, folder);
    for (const PathEntry *entry = folder->items; entry < folder->items + folder->count; entry++) {
        uint32_t file;
        if (entry->kind == FILE_MTL && is_unused_beside_main(import, entry) &&
            (!shared || is_named_after(entry->path.data, import->scene->main_file)) &&
            !(fileset_file_at(fileset, entry->path.data, &file) &&
              library_list_add(set, &set->spares, file, 0)))
            return false;
    }
    return true;
}

static bool tell_of_absent(const LibrarySet *set, Place place, Bytes name, bool needed) {
    const Import *import = set->import;
    if (!set->spares.found.count)
        return missing_add(import->missing, place, name, NULL, needed);
    return import->fileset->has_mtl_field ||
           job_warn(import->job, place,
                    "'%.*s' is missing, so '%s' stands in for it; rename that file, or correct "
                    "this line",
                    QUOTE(name), set->spares.found.items->library->file);
}

bool spares_replace_absent(LibrarySet *set, LibraryList *list, bool needed) {
    if (list->absent.count && !spares_read(set))
        return false;
    for (size_t i = 0; i < list->absent.count; i++) {
        Reference absent = list->absent.items[i];
        if (!job_continues(set->import->job) ||
            !tell_of_absent(set, reference_place(absent), absent.name, needed))
            return false;
    }
    list->takes_spares = list->absent.count && set->spares.found.count;
    return true;
}
