/* Where a job's files come from: an upload, or the disk. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"
#include "input/files/path_index.h"

typedef enum {
    ROLE_FILE,
    ROLE_SCENE, /* came in the `scene` field */
    ROLE_MTL,   /* came as the nameless `mtl` field */
} FileRole;

typedef struct {
    const char *name; /* as the user gave it; empty for a raw body or a text field */
    FileRole role;
    Bytes content; /* unless the source has a disk */
} SourceFile;

/* Where to look for files that no path leads to. */
typedef enum {
    REACH_FOLDER, /* right beside the input */
    REACH_TREE,   /* there and below, and in the folders for textures beside the input's own */
    REACH_ROOT,   /* in all the folder that the user named */
} Reach;

/* Files that are fetched only when something names them. Every path here is in the form that
 * path_resolve gives, and is absolute or relative to the same folder as the input's name. A call
 * that returns false or NULL has failed the job, unless it says otherwise. */
typedef struct Disk Disk;
struct Disk {
    /* Whether this is a plain file that the job may read. The path comes from the input, so it
     * can point anywhere. It never fails the job. */
    bool (*has)(const Disk *disk, const char *path);

    /* Fetches a file into the job's memory. The caller frees it. */
    bool (*read)(const Disk *disk, Job *job, const char *path, Bytes *content);

    /* A sorted index that lasts as long as the job, and may be kept for other jobs. It is asked
     * for only when needed, so a model whose paths are right costs no listing. If REACH_ROOT adds
     * nothing, the result is NULL and the job goes on. */
    const PathIndex *(*list)(const Disk *disk, Job *job, Reach reach);
};

typedef struct {
    const SourceFile *files; /* the whole upload; with a disk, just the input */
    size_t count;
    const Disk *disk; /* NULL for an upload. An input that is an archive doesn't look outside it */
} FileSource;
