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

/* How far to look. Each step past REACH_TREE takes in the tree one folder further up. */
typedef size_t Reach;
enum {
    REACH_FOLDER, /* the files right beside the input */
    REACH_TREE,   /* those and the files below, for a name that is not where its path says */
};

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

    /* A sorted path index that lasts as long as the job, and may be kept for other jobs. It is
     * asked for only when needed, so a model whose paths are right costs no listing. Past the
     * widest reach, the result is NULL and the job goes on. */
    const PathIndex *(*list)(const Disk *disk, Job *job, Reach reach);
};

typedef struct {
    const SourceFile *files; /* the whole upload; with a disk, just the input */
    size_t count;
    const Disk *disk; /* NULL for an upload. An input that is an archive doesn't look outside it */
} FileSource;
