#include "input/mtl/mtllib.h"

#include "input/files/path.h"
#include "input/text/lexer.h"

/* `name` is a part of the line. */
static bool add_name(LibrarySet *set, LibraryList *list, Bytes name, Reference line) {
    Job *job = set->import->job;
    uint32_t file;
    line.name = path_in_line(name);
    if (!job_continues(job) ||
        !fileset_find(set->import->fileset, reference_place(line), line.name, &file))
        return false;
    return file == NO_INDEX ? list_push(job, &list->absent, line)
                            : library_list_add(set, list, file, line.order);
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
static bool is_word_list(FileSet *fileset, Place place, Bytes name, bool *verdict) {
    Bytes rest = name, word = take_name(&rest, false);
    uint32_t whole = NO_INDEX, first = NO_INDEX;
    if (rest.size && (!fileset_find(fileset, place, path_in_line(name), &whole) ||
                      (whole == NO_INDEX && !fileset_find(fileset, place, word, &first))))
        return false;
    *verdict = first != NO_INDEX;
    return true;
}

static bool add_line(LibrarySet *set, LibraryList *list, Reference line) {
    FileSet *fileset = set->import->fileset;
    Place place = reference_place(line);
    Bytes rest = path_without_comment(line.name);
    uint32_t file;
    if (!fileset_find_exactly(fileset, place, rest, &file))
        return false;
    if (file != NO_INDEX)
        return library_list_add(set, list, file, line.order);
    while (rest.size) {
        Bytes name = take_name(&rest, true);
        bool is_list;
        if (!is_word_list(fileset, place, name, &is_list) ||
            (!is_list && !add_name(set, list, name, line)))
            return false;
        while (is_list && name.size)
            if (!add_name(set, list, take_name(&name, false), line))
                return false;
    }
    return true;
}

bool mtllib_read(LibrarySet *set, const ReferenceList *lines, LibraryList *list) {
    for (size_t i = 0; i < lines->count; i++)
        if (!job_continues(set->import->job) || !add_line(set, list, lines->items[i]))
            return false;
    return true;
}
