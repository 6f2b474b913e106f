/* A request's material libraries: which are read, and which definition a name means. */
#pragma once

#include "input/files/fileset.h"
#include "input/files/missing.h"
#include "input/material/mtl.h"
#include "input/model/model.h"

/* Libraries in the order named, and what a scene or model named in vain. */
typedef struct {
    const char *file; /* that names them; NULL for the spares */
    LIST(Library *) found;
    MentionList absent;
    bool takes_spares; /* they stand in for the absent ones */
} Shelf;

typedef struct {
    FileSet *fileset;
    MissingFiles *missing;
    const char *main_file;
    NameTable skipped_keywords;

    NameTable paths;
    LIST(Library *) all; /* in the order read, numbered as `paths` */
    NameTable names;
    LIST(Definition *) first_read; /* numbered as `names` */

    Shelf spares; /* beside the main file, and named by nothing */
    bool spares_read;
} Libraries;

/* Reads what the `mtllib` lines of `file` name. Do so for all files before the calls below. */
bool libraries_read(Libraries *libraries, const char *file, const MentionList *lines, Shelf *shelf);

/* Reads the spare libraries, the first time that it is called. */
bool libraries_read_spares(Libraries *libraries);

/* Lets the spares stand in for a shelf's absent libraries, or reports those as missing. */
bool libraries_replace_absent(Libraries *libraries, Shelf *shelf, bool needed);

/* The first definition of the name in any library, spares last; NULL if there is none. */
bool libraries_find(Libraries *libraries, Bytes name, Definition **definition);

/* Prepares for a run of calls to libraries_find_on. */
void shelf_select(const Shelf *shelf);

/* The first definition on the selected shelf, stand-ins included; NULL if there is none. */
Definition *libraries_find_on(const Libraries *libraries, const Shelf *shelf, Bytes name);

/* The definition, if the shelf has exactly one. */
Definition *shelf_only_definition(const Shelf *shelf);

/* Fails for what the literal rules refuse, once it is known where they hold. */
bool libraries_check(const Libraries *libraries);
