/* Writing a zip. The same files give the same bytes. */
#pragma once

#include "base/memory.h"

typedef struct {
    const char *name;
    Bytes content;
} ZipFile;

/* Frees each content, which must be a block of the job's, once it is packed. */
bool zip_pack(Job *job, const ZipFile *files, size_t count, Bytes *zip);
