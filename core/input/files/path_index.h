/* A set of paths, searchable by how they end, whatever the case. Once sorted, any number of jobs
 * may read it. */
#pragma once

#include "base/list.h"
#include "input/files/file_kind.h"

typedef struct {
    Bytes path; /* terminated */
    Bytes key;  /* from path_folded, without .gz */
    FileKind kind;
    uint32_t least_parts; /* a name must share this many with the path to mean this file */
} PathEntry;

/* A zeroed path index is empty. */
typedef LIST(PathEntry) PathIndex;

/* The index keeps the pointer, so the path must outlive it. */
bool path_index_add(Job *job, PathIndex *path_index, const char *path);

/* Call it after the last path_index_add. */
void path_index_sort(PathIndex *path_index);

typedef struct {
    const PathEntry *entries;
    size_t count;
    size_t parts; /* that each shares with the path */
} Matches;

/* The entries that share the most trailing parts with the path; at least one part. */
Matches path_index_find_ending(const PathIndex *path_index, const char *path);

/* The entries that are the path. */
Matches path_index_find_whole(const PathIndex *path_index, const char *path);
