/* The material libraries of a request, each read once, and the lists of them that files name. */
#pragma once

#include "input/asset/asset.h"
#include "input/mtl/mtl.h"
#include "input/text/reference.h"

typedef struct {
    Library *library;
    size_t order; /* of a scene's `mtllib` among its directives; otherwise 0 */
} NamedLibrary;

/* The libraries that one scene or model names, in that order. */
typedef struct {
    LIST(NamedLibrary) found;
    NameTable paths; /* numbered as `found` */
    ReferenceList absent;
    bool takes_spares; /* they stand in for the absent ones */
} LibraryList;

typedef struct LibrarySet {
    Import *import;
    NameTable skipped_keywords;
    NameTable paths;
    LIST(Library *) all; /* in the order read, numbered as `paths` */
    NameTable names;
    LIST(const Definition *) first_read; /* numbered as `names` */

    LibraryList scene;  /* empty for a lone model */
    LibraryList spares; /* see spares.h */
    bool spares_read;
} LibrarySet;

/* The request's set, which the first call makes. NULL on failure. */
LibrarySet *library_set(Import *import);

/* Adds a file to a list that lacks it, and reads it if it is new to the set. */
bool library_list_add(LibrarySet *set, LibraryList *list, uint32_t file, size_t order);

/* Adds a library that the set lacks, and that is read already. */
bool library_list_adopt(LibrarySet *set, LibraryList *list, Library *library);

/* These give NULL if there is none. */
const Definition *library_set_find(const LibrarySet *set, Bytes name);
const Definition *library_list_find(const LibrarySet *set, const LibraryList *list, Bytes name);
const NamedLibrary *library_list_entry(const LibraryList *list, const Library *library);

/* The definition, if the list has exactly one. */
const Definition *library_list_only_definition(const LibraryList *list);
