/* A request's files, with archives unpacked and each under one path, and how a name finds one. */
#pragma once

#include "base/names.h"
#include "input/source.h"

typedef struct {
    const char *path;
    FileRole role;
    FileKind kind; /* as the name or the role says */
    Bytes content; /* `data` is NULL while it is on the disk */
    bool owned;    /* the content is in the job's memory */
    bool used;
} BundleFile;

/* A file is known by its index. With a disk, the list grows as names are looked up. */
typedef struct {
    Job *job;
    const Disk *disk;
    LIST(BundleFile) files;
    NameTable paths; /* numbered as the files are */
    Catalog catalog; /* of an upload */
    bool has_mtl_field;
} Bundle;

bool bundle_open(Job *job, const FileSource *source, Bundle *bundle);

/* The file that `name` means at the place that says it, or NO_INDEX. A tie fails the job. */
bool bundle_find(Bundle *bundle, Place from, Bytes name, uint32_t *file);

/* The same, but only where the name's own path leads. */
bool bundle_find_exactly(Bundle *bundle, Place from, Bytes name, uint32_t *file);

/* The index for a path from one of the bundle's catalogs. */
bool bundle_file_at(Bundle *bundle, const char *path, uint32_t *file);

/* A catalog with at least the files that `reach` asks for, or NULL if the job failed or
 * nothing lies that far. */
const Catalog *bundle_catalog(Bundle *bundle, Reach reach);

bool bundle_read(Bundle *bundle, uint32_t file, Bytes *content);

/* Decoded text, which lasts as long as the job. */
bool bundle_read_text(Bundle *bundle, uint32_t file, Bytes *text);

/* Frees the content if the bundle owns it. An archive's file is empty from then on. */
void bundle_release(Bundle *bundle, uint32_t file);

static inline const char *bundle_path(const Bundle *bundle, uint32_t file) {
    return bundle->files.items[file].path;
}
