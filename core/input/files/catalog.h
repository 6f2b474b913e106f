/* A set of paths, searchable by how they end, whatever the case. Once sorted, any number of jobs
 * may read it. */
#pragma once

#include "base/list.h"
#include "input/files/file_kind.h"

typedef struct {
    Bytes path; /* terminated */
    Bytes key;  /* from path_folded */
    FileKind kind;
    uint32_t least_parts; /* a name must share this many with the path to mean this file */
} CatalogEntry;

/* A zeroed catalog is empty. */
typedef LIST(CatalogEntry) Catalog;

/* The catalog keeps the pointer, so the path must outlive it. */
bool catalog_add(Job *job, Catalog *catalog, const char *path);

/* Call it after the last catalog_add. */
void catalog_sort(Catalog *catalog);

typedef struct {
    const CatalogEntry *entries;
    size_t count;
    size_t parts; /* that each shares with the path */
} Matches;

/* The entries that share the most trailing parts with the path; at least one part. */
Matches catalog_find_ending(const Catalog *catalog, const char *path);

/* The entries that are the path. */
Matches catalog_find_whole(const Catalog *catalog, const char *path);
