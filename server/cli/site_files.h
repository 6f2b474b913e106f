/* Files beside the pictures, such as the manifest. One that raypost didn't write is never replaced.
 * False means that the job has failed. */
#pragma once

#include <cjson/cJSON.h>

#include "base/job.h"
#include "digest.h"

typedef struct {
    const char *path;
    bool kept;     /* up to date: it was asked for, or raypost's own is there already */
    Digest digest; /* of what is there */
} SiteFile;

/* The file is raypost's own if it begins with `start`. Another's is a failure if it is to be kept.
 */
bool site_read_file(Job *job, SiteFile *file, const char *start);

/* The same for the manifest. Its tree is to be deleted, and is NULL if it is absent or damaged. */
bool site_read_manifest(Job *job, SiteFile *file, cJSON **tree);

/* Leaves a file alone that has this content. */
bool site_write_file(Job *job, SiteFile *file, Bytes content);
