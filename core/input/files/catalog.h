/* A set of paths, searchable by how they end. Once sorted, any number of jobs may read it. */
#pragma once

#include "base/list.h"
#include "input/files/file_kind.h"

typedef struct {
    Bytes path; /* terminated */
    FileKind kind;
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
} Matches;

/* The entries that share the most trailing parts with the path, ignoring case; at least one part.
 */
Matches catalog_find_ending(const Catalog *catalog, const char *path);

/* The entries that are the path, ignoring case. */
Matches catalog_find_whole(const Catalog *catalog, const char *path);
