/* Zip, tar and tar.gz archives, unpacked in memory. */
#pragma once

#include "base/memory.h"

typedef struct {
    Job *job;
    size_t bytes; /* unpacked so far, from all archives; max_unpacked bounds it */

    /* Gets each plain file that isn't hidden. The name lasts for the call, and the content is in
     * the job's memory. */
    bool (*take)(void *context, const char *name, Bytes content);
    void *context;
} Unpacker;

bool unpack(Unpacker *unpacker, const char *file, Bytes content);
