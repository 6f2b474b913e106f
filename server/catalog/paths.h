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

/* As path_resolve spells it, unless it is too long for that. */
const char *path_tidied(Job *job, const char *path);

/* Whether a path is tidy, and leads to something below the folder that it starts from. */
bool path_is_inside(const char *path);

/* These take tidy paths, and follow no links. */

/* The end of a path that lies in the folder, or "" for the folder itself; otherwise NULL. */
const char *path_below(const char *folder, const char *path);

/* The way from a folder to a path, which may start with `..`. */
const char *path_relative(Job *job, const char *folder, const char *path);

/* The folder from which the file is as many steps down as `ending` has parts. */
const char *folder_holding(Job *job, const char *file, const char *ending);
