/* A request's files, with archives unpacked and each under one path, and how a name finds one. */
#pragma once

#include "base/names.h"
#include "input/files/source.h"
#include "input/files/unpack.h"

typedef struct {
    const char *path;
    FileRole role;
    FileKind kind; /* as the name or the role says */
    Bytes content; /* `data` is NULL while it is on the disk */
    bool owned;    /* the content is in the job's memory */
    bool gzipped;  /* by its name it may be, and it has not been read yet */
    bool used;
    bool included; /* by a scene, so it is not the main file */
} FileEntry;

/* A file is known by its index. With a disk, the list grows as names are looked up. */
typedef struct {
    Job *job;
    const Disk *disk;
    LIST(FileEntry) files;
    NameTable paths;      /* numbered as the files are */
    PathIndex path_index; /* of an upload */
    Unpacker unpacker;
    NameTable converted; /* the names that fileset_find_converted has warned of */
    bool has_mtl_field;
} FileSet;

bool fileset_open(Job *job, const FileSource *source, FileSet *fileset);

/* The step of that which unpacks. The path index is left unsorted. */
bool fileset_add_archive(FileSet *fileset, const char *name, Bytes packed);

/* The file that `name` means at the place that says it, or NO_INDEX. A tie fails the job. */
bool fileset_find(FileSet *fileset, Place from, Bytes name, uint32_t *file);

/* The same, but only where the name's own path leads. */
bool fileset_find_exactly(FileSet *fileset, Place from, Bytes name, uint32_t *file);

/* For an image that fileset_find doesn't find: one of that name in another format, with a warning.
 */
bool fileset_find_converted(FileSet *fileset, Place from, Bytes name, uint32_t *file);

/* The index for a path from one of the file set's indexes. */
bool fileset_file_at(FileSet *fileset, const char *path, uint32_t *file);

/* A path index with at least the files that `reach` asks for, or NULL if the job failed or
 * nothing lies that far. */
const PathIndex *fileset_index(FileSet *fileset, Reach reach);

/* A gzipped file comes back inflated. */
bool fileset_read(FileSet *fileset, uint32_t file, Bytes *content);

/* Decoded text, which lasts as long as the job. */
bool fileset_read_text(FileSet *fileset, uint32_t file, Bytes *text);

/* Frees the content if the file set owns it. An archive's file is empty from then on. */
void fileset_release(FileSet *fileset, uint32_t file);

static inline const char *fileset_path(const FileSet *fileset, uint32_t file) {
    return fileset->files.items[file].path;
}
