/* Paths on the disk. Results live in the job's memory; NULL or false means that it ran out. */
#pragma once

#include <string.h>

#include "raypost.h"

char *text_printed(Job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The working directory is the folder "". */
const char *path_join(Job *job, const char *folder, const char *name);
const char *folder_of(Job *job, const char *path);

/* The absolute path without links, as far as it exists. */
const char *real_path(Job *job, const char *path);

/* Whether a real path is the real folder or lies below it. */
bool lies_within(const char *path, const char *folder);

typedef enum { OCCUPANT_NONE, OCCUPANT_OURS, OCCUPANT_FOREIGN } Occupant;

/* What is at a path: nothing, a picture that raypost made, or anything else, such as a link. */
Occupant occupant_of(const char *path);

typedef struct {
    const char *path;
    bool is_link;
    int error; /* if not 0, the path is a folder that can't be listed */
} Found;

typedef LIST(Found) FoundList;

/* Adds all but the folders below a folder, level by level and in no order within one. It goes no
 * deeper once it has met more than `most` names. Like an archive's, names that start with a dot
 * and __MACOSX are left out. Links are not followed. */
bool walk_folder(Job *job, const char *folder, size_t most, FoundList *found);
