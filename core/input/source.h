/* Where a job's files come from: an upload, or the disk. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

typedef enum {
    ROLE_FILE,
    ROLE_SCENE, /* came in the `scene` field */
    ROLE_MTL,   /* came as the nameless `mtl` field */
} FileRole;

typedef struct {
    const char *name; /* as the user gave it; empty for a raw body or a text field */
    FileRole role;
    Bytes content; /* unless the source has a `read` */
} SourceFile;

typedef struct FileSource FileSource;
struct FileSource {
    const SourceFile *files;
    size_t count;

    /* Optional: fetches a file's content, into the job's memory, when it is needed. The caller
     * frees it. */
    bool (*read)(const FileSource *source, Job *job, size_t index, Bytes *content);
};
