#include "input/material/libraries.h"

#include <string.h>

#include "input/files/path.h"
#include "input/text/lexer.h"

static bool enter_names(Libraries *libraries, Library *library) {
    Job *job = libraries->bundle->job;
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
    Bundle *bundle = libraries->bundle;
    const char *path = bundle_path(bundle, file);
    Bytes text;
    bundle->files.items[file].used = true;
    if (!bundle_read_text(bundle, file, &text))
        return false;
    Library *library = mtl_read(bundle->job, path, text, &libraries->skipped_keywords);
    return library && list_push(bundle->job, &libraries->all, library) &&
           enter_names(libraries, library);
}

static bool shelve(Libraries *libraries, Shelf *shelf, uint32_t file, size_t line) {
    Bundle *bundle = libraries->bundle;
    uint32_t index = names_add(bundle->job, &libraries->paths, bytes_of(bundle_path(bundle, file)));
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
    return list_push(bundle->job, &shelf->found, library);
}

static bool shelve_name(Libraries *libraries, Shelf *shelf, Mention name) {
    uint32_t file;
    name.name = path_in_line(name.name);
    if (!job_continues(libraries->bundle->job) ||
        !bundle_find(libraries->bundle, (Place){shelf->file, name.line}, name.name, &file))
        return false;
    return file == NO_INDEX ? list_push(libraries->bundle->job, &shelf->absent, name)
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
    if (rest.size && (!bundle_find(libraries->bundle, place, path_in_line(name), &whole) ||
                      (whole == NO_INDEX && !bundle_find(libraries->bundle, place, word, &first))))
        return false;
    *verdict = first != NO_INDEX;
    return true;
}

/* A line names one file, or several; any of them may have spaces in its name. */
static bool shelve_line(Libraries *libraries, Shelf *shelf, Mention line) {
    Place place = {shelf->file, line.line};
    Bytes rest = path_without_comment(line.name);
    uint32_t file;
    if (!bundle_find_exactly(libraries->bundle, place, rest, &file))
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
        if (!job_continues(libraries->bundle->job) ||
            !shelve_line(libraries, shelf, lines->items[i]))
            return false;
    return true;
}

static bool is_used(const Bundle *bundle, Bytes path) {
    uint32_t file = names_find(&bundle->paths, path);
    return file != NO_INDEX && bundle->files.items[file].used;
}

/* Whether the main file's folder has a scene or model that is no part of this picture. */
static bool has_rival(const Libraries *libraries, const Catalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++) {
        const CatalogEntry *entry = &catalog->items[i];
        if ((entry->kind == FILE_SCENE || entry->kind == FILE_MODEL) &&
            path_same_folder(entry->path.data, libraries->main_file) &&
            !is_used(libraries->bundle, entry->path))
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
    Bundle *bundle = libraries->bundle;
    if (libraries->spares_read)
        return true;
    libraries->spares_read = true;
    for (uint32_t file = 0; file < bundle->files.count; file++)
        if (bundle->files.items[file].role == ROLE_MTL && !bundle->files.items[file].used &&
            !shelve(libraries, &libraries->spares, file, 0))
            return false;

    const Catalog *catalog = bundle_catalog(bundle, REACH_FOLDER);
    if (!catalog)
        return false;
    bool shared = has_rival(libraries, catalog);
    for (size_t i = 0; i < catalog->count; i++) {
        const char *path = catalog->items[i].path.data;
        uint32_t file;
        if (catalog->items[i].kind == FILE_MTL && path_same_folder(path, libraries->main_file) &&
            (!shared || has_own_name(path, libraries->main_file)) &&
            !is_used(bundle, catalog->items[i].path) &&
            !(bundle_file_at(bundle, path, &file) &&
              shelve(libraries, &libraries->spares, file, 0)))
            return false;
    }
    return true;
}

bool libraries_replace_absent(Libraries *libraries, Shelf *shelf, bool needed) {
    Job *job = libraries->bundle->job;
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
                        : libraries->bundle->has_mtl_field ||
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
            return job_fail(libraries->bundle->job, FAULT_CONTENT, library->doubt.place, "%s",
                            library->doubt.text);
    }
    return true;
}
