/* The files that are named but absent or unreadable, gathered so that one error lists them all. */
#pragma once

#include "input/files/fileset.h"
#include "input/text/listing.h"

typedef struct {
    Job *job;
    const FileSet *fileset;
    const char *main_file; /* for messages; optional */
    bool skip;             /* the option `missing=skip` */
    NameTable warned, needed;
    Listing listing;
    Place first;
    size_t unreadable_count;
} MissingFiles;

/* `flaw` says why a file that is there can't be read, and is NULL for an absent one. Unless the
 * file is `needed`, this is a warning. */
bool missing_add(MissingFiles *missing, Place named_at, Bytes name, const Problem *flaw,
                 bool needed);

/* The same for an absent, needed file that is named in a field, such as "buffers[0].uri". */
bool missing_add_part(MissingFiles *missing, Place named_at, const char *field, Bytes name);

/* Fails if a needed file was missed. */
bool missing_check(const MissingFiles *missing);
