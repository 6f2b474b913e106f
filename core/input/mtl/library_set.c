#include "input/mtl/library_set.h"

LibrarySet *library_set(Import *import) {
    if (!import->libraries && (import->libraries = job_calloc(import->job, 1, sizeof(LibrarySet))))
        import->libraries->import = import;
    return import->libraries;
}

static bool enter_names(LibrarySet *set, const Library *library) {
    Job *job = set->import->job;
    for (size_t i = 0; i < library->definitions.count; i++) {
        const Definition *definition = &library->definitions.items[i];
        uint32_t index = names_add(job, &set->names, definition->name);
        if (index == NO_INDEX || !job_continues(job) ||
            (index == set->first_read.count && !list_push(job, &set->first_read, definition)))
            return false;
    }
    return true;
}

static bool read_library(LibrarySet *set, uint32_t file) {
    FileSet *fileset = set->import->fileset;
    Bytes text;
    fileset->files.items[file].used = true;
    if (!fileset_read_text(fileset, file, &text))
        return false;
    Library *library =
        mtl_read(fileset->job, fileset_path(fileset, file), text, &set->skipped_keywords);
    return library && list_push(fileset->job, &set->all, library) && enter_names(set, library);
}

static bool enter_in_list(Job *job, LibraryList *list, NamedLibrary named) {
    uint32_t index = names_add(job, &list->paths, bytes_of(named.library->file));
    return index < list->found.count || (index != NO_INDEX && list_push(job, &list->found, named));
}

bool library_list_add(LibrarySet *set, LibraryList *list, uint32_t file, size_t order) {
    Job *job = set->import->job;
    uint32_t index =
        names_add(job, &set->paths, bytes_of(fileset_path(set->import->fileset, file)));
    return index != NO_INDEX && (index < set->all.count || read_library(set, file)) &&
           enter_in_list(job, list, (NamedLibrary){set->all.items[index], order});
}

bool library_list_adopt(LibrarySet *set, LibraryList *list, Library *library) {
    Job *job = set->import->job;
    return names_add(job, &set->paths, bytes_of(library->file)) != NO_INDEX &&
           list_push(job, &set->all, library) && enter_names(set, library) &&
           enter_in_list(job, list, (NamedLibrary){library, 0});
}

const Definition *library_set_find(const LibrarySet *set, Bytes name) {
    uint32_t index = names_find(&set->names, name);
    return index == NO_INDEX ? NULL : set->first_read.items[index];
}

const NamedLibrary *library_list_entry(const LibraryList *list, const Library *library) {
    uint32_t index = names_find(&list->paths, bytes_of(library->file));
    return index == NO_INDEX ? NULL : &list->found.items[index];
}

/* Only a name that a library outside the list had first costs a search. */
const Definition *library_list_find(const LibrarySet *set, const LibraryList *list, Bytes name) {
    const Definition *first = library_set_find(set, name);
    if (!first || library_list_entry(list, first->library))
        return first;
    for (size_t i = 0; list->found.items && i < list->found.count; i++) {
        const Library *library = list->found.items[i].library;
        uint32_t index = names_find(&library->names, name);
        if (index != NO_INDEX)
            return &library->definitions.items[index];
    }
    return NULL;
}

const Definition *library_list_only_definition(const LibraryList *list) {
    const Definition *only = NULL;
    for (size_t i = 0; i < list->found.count; i++) {
        const Library *library = list->found.items[i].library;
        if (library->definitions.count > (only ? 0 : 1))
            return NULL;
        only = library->definitions.count ? library->definitions.items : only;
    }
    return only;
}
