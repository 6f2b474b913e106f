#include "input/material/libraries.h"

#include <string.h>

#include "input/files/path.h"
#include "input/text/lexer.h"

static bool enter_names(Libraries *libraries, Library *library) {
    Job *job = libraries->fileset->job;
    for (size_t i = 0; i < library->definitions.count; i++) {
        Definition *definition = &library->definitions.items[i];
        uint32_t index = names_add(job, &libraries->names, definition->name);
        if (index == NO_INDEX || !job_continues(job) ||
            (index == libraries->first_read.count &&
             !list_push(job, &libraries->first_read, definition)))
            return false;
    }
    return true;
}

static bool read_library(Libraries *libraries, uint32_t file) {
    FileSet *fileset = libraries->fileset;
    const char *path = fileset_path(fileset, file);
    Bytes text;
    fileset->files.items[file].used = true;
    if (!fileset_read_text(fileset, file, &text))
        return false;
    Library *library = mtl_read(fileset->job, path, text, &libraries->skipped_keywords);
    return library && list_push(fileset->job, &libraries->all, library) &&
           enter_names(libraries, library);
}

static bool shelve(Libraries *libraries, Shelf *shelf, uint32_t file, size_t line) {
    FileSet *fileset = libraries->fileset;
    uint32_t index =
        names_add(fileset->job, &libraries->paths, bytes_of(fileset_path(fileset, file)));
    if (index == NO_INDEX || (index == libraries->all.count && !read_library(libraries, file)))
        return false;
    Library *library = libraries->all.items[index];
    if (library->last_shelf == shelf)
        return true;
    if (!library->last_shelf) {
        library->line = line;
        library->spare = shelf == &libraries->spares;
    }
    library->last_shelf = shelf;
    return list_push(fileset->job, &shelf->found, library);
}

static bool shelve_name(Libraries *libraries, Shelf *shelf, Mention name) {
    uint32_t file;
    name.name = path_in_line(name.name);
    if (!job_continues(libraries->fileset->job) ||
        !fileset_find(libraries->fileset, (Place){shelf->file, name.line}, name.name, &file))
        return false;
    return file == NO_INDEX ? list_push(libraries->fileset->job, &shelf->absent, name)
                            : shelve(libraries, shelf, file, name.line);
}

static bool has_mtl_extension(Bytes word) {
    word.size -= word.data[word.size - 1] == '"';
    return word.size >= 4 && word_is((Bytes){word.data + word.size - 4, 4}, ".mtl");
}

/* Takes the next word or, with `to_extension`, the words up to one that ends in `.mtl`. */
static Bytes take_name(Bytes *rest, bool to_extension) {
    size_t end = 0;
    Bytes name;
    do {
        while (end < rest->size && (unsigned char)rest->data[end] > ' ')
            end++;
        name = (Bytes){rest->data, end};
        while (end < rest->size && (unsigned char)rest->data[end] <= ' ')
            end++;
    } while (to_extension && end < rest->size && !has_mtl_extension(name));
    *rest = (Bytes){rest->data + end, rest->size - end};
    return name;
}

/* Whether a name with spaces is rather a list: it finds nothing, and its first word does. */
static bool is_word_list(Libraries *libraries, Place place, Bytes name, bool *verdict) {
    Bytes rest = name, word = take_name(&rest, false);
    uint32_t whole = NO_INDEX, first = NO_INDEX;
    if (rest.size &&
        (!fileset_find(libraries->fileset, place, path_in_line(name), &whole) ||
         (whole == NO_INDEX && !fileset_find(libraries->fileset, place, word, &first))))
        return false;
    *verdict = first != NO_INDEX;
    return true;
}

/* A line names one file, or several; any of them may have spaces in its name. */
static bool shelve_line(Libraries *libraries, Shelf *shelf, Mention line) {
    Place place = {shelf->file, line.line};
    Bytes rest = path_without_comment(line.name);
    uint32_t file;
    if (!fileset_find_exactly(libraries->fileset, place, rest, &file))
        return false;
    if (file != NO_INDEX)
        return shelve(libraries, shelf, file, line.line);
    while (rest.size) {
        Bytes name = take_name(&rest, true);
        bool is_list;
        if (!is_word_list(libraries, place, name, &is_list) ||
            (!is_list && !shelve_name(libraries, shelf, (Mention){name, line.line})))
            return false;
        while (is_list && name.size)
            if (!shelve_name(libraries, shelf, (Mention){take_name(&name, false), line.line}))
                return false;
    }
    return true;
}

bool libraries_read(Libraries *libraries, const char *file, const MentionList *lines,
                    Shelf *shelf) {
    *shelf = (Shelf){.file = file};
    for (size_t i = 0; i < lines->count; i++)
        if (!job_continues(libraries->fileset->job) ||
            !shelve_line(libraries, shelf, lines->items[i]))
            return false;
    return true;
}

static bool is_used(const FileSet *fileset, Bytes path) {
    uint32_t file = names_find(&fileset->paths, path);
    return file != NO_INDEX && fileset->files.items[file].used;
}

/* Whether the main file's folder has a scene or model that is no part of this picture. */
static bool has_rival(const Libraries *libraries, const PathIndex *path_index) {
    for (size_t i = 0; i < path_index->count; i++) {
        const PathEntry *entry = &path_index->items[i];
        if ((entry->kind == FILE_SCENE || entry->kind == FILE_MODEL) &&
            path_same_folder(entry->path.data, libraries->main_file) &&
            !is_used(libraries->fileset, entry->path))
            return true;
    }
    return false;
}

/* For chair.obj, that is chair.mtl or chair.obj.mtl. */
static bool has_own_name(const char *library, const char *main_file) {
    const char *own = path_base(main_file), *name = path_base(library), *dot = strrchr(own, '.');
    size_t size = strlen(name) - strlen(".mtl");
    return (size == strlen(own) || (dot && size == (size_t)(dot - own))) &&
           strncasecmp(name, own, size) == 0;
}

bool libraries_read_spares(Libraries *libraries) {
    FileSet *fileset = libraries->fileset;
    if (libraries->spares_read)
        return true;
    libraries->spares_read = true;
    for (uint32_t file = 0; file < fileset->files.count; file++)
        if (fileset->files.items[file].role == ROLE_MTL && !fileset->files.items[file].used &&
            !shelve(libraries, &libraries->spares, file, 0))
            return false;

    const PathIndex *path_index = fileset_index(fileset, REACH_FOLDER);
    if (!path_index)
        return false;
    bool shared = has_rival(libraries, path_index);
    for (size_t i = 0; i < path_index->count; i++) {
        const char *path = path_index->items[i].path.data;
        uint32_t file;
        if (path_index->items[i].kind == FILE_MTL && path_same_folder(path, libraries->main_file) &&
            (!shared || has_own_name(path, libraries->main_file)) &&
            !is_used(fileset, path_index->items[i].path) &&
            !(fileset_file_at(fileset, path, &file) &&
              shelve(libraries, &libraries->spares, file, 0)))
            return false;
    }
    return true;
}

bool libraries_replace_absent(Libraries *libraries, Shelf *shelf, bool needed) {
    Job *job = libraries->fileset->job;
    const Shelf *spares = &libraries->spares;
    if (!shelf->absent.count)
        return true;
    if (!libraries_read_spares(libraries))
        return false;
    for (size_t i = 0; i < shelf->absent.count; i++) {
        Mention absent = shelf->absent.items[i];
        Place place = {shelf->file, absent.line};
        bool told = !spares->found.count
                        ? missing_add(libraries->missing, place, absent.name, NULL, needed)
                        : libraries->fileset->has_mtl_field ||
                              job_warn(job, place,
                                       "'%.*s' is missing, so '%s' stands in for it; rename that "
                                       "file, or correct this line",
                                       QUOTE(absent.name), spares->found.items[0]->file);
        if (!told || !job_continues(job))
            return false;
    }
    shelf->takes_spares = spares->found.count > 0;
    return true;
}

static Definition *first_read(const Libraries *libraries, Bytes name) {
    uint32_t index = names_find(&libraries->names, name);
    return index == NO_INDEX ? NULL : libraries->first_read.items[index];
}

bool libraries_find(Libraries *libraries, Bytes name, Definition **definition) {
    if (!first_read(libraries, name) && !libraries_read_spares(libraries))
        return false;
    *definition = first_read(libraries, name);
    return true;
}

void shelf_select(const Shelf *shelf) {
    for (size_t i = 0; i < shelf->found.count; i++)
        shelf->found.items[i]->last_shelf = shelf;
}

static Definition *search_shelf(const Shelf *shelf, Bytes name) {
    for (size_t i = 0; i < shelf->found.count; i++) {
        Library *library = shelf->found.items[i];
        uint32_t index = names_find(&library->names, name);
        if (index != NO_INDEX)
            return &library->definitions.items[index];
    }
    return NULL;
}

/* Only a name that another shelf has too costs a search. */
Definition *libraries_find_on(const Libraries *libraries, const Shelf *shelf, Bytes name) {
    Definition *first = first_read(libraries, name);
    if (!first || first->library->last_shelf == shelf)
        return first;
    if (first->library->spare)
        return shelf->takes_spares ? first : NULL;
    Definition *own = search_shelf(shelf, name);
    return own || !shelf->takes_spares ? own : search_shelf(&libraries->spares, name);
}

Definition *shelf_only_definition(const Shelf *shelf) {
    Definition *only = NULL;
    for (size_t i = 0; i < shelf->found.count; i++) {
        const Library *library = shelf->found.items[i];
        if (library->definitions.count > (only ? 0 : 1))
            return NULL;
        only = library->definitions.count ? library->definitions.items : only;
    }
    return only;
}

bool libraries_check(const Libraries *libraries) {
    for (size_t i = 0; i < libraries->all.count; i++) {
        const Library *library = libraries->all.items[i];
        if (library->literal && library->doubt.text)
            return job_fail(libraries->fileset->job, FAULT_CONTENT, library->doubt.place, "%s",
                            library->doubt.text);
    }
    return true;
}
