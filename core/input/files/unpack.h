/* Zip, tar and tar.gz archives and gzipped files, unpacked in memory. `file` is for messages, and
 * may be NULL. */
#pragma once

#include "base/memory.h"

typedef struct {
    Job *job;
    size_t bytes;          /* unpacked so far, from everything; max_unpacked bounds it */
    bool has_legacy_names; /* some zip's names were not UTF-8 */
    bool takes_hidden;     /* also files such as _rels/.rels */
} Unpacker;

/* Gets each plain file that isn't hidden. The name lasts for the call, and the content is in the
 * job's memory. */
typedef bool TakeFile(void *context, const char *name, Bytes content);

bool unpack_archive(Unpacker *unpacker, const char *file, Bytes packed, TakeFile *take,
                    void *context);

/* Tells a tar.gz from a single gzipped file. */
bool gzip_holds_tar(Job *job, const char *file, Bytes packed, bool *verdict);

/* The content of a single gzipped file, in the job's memory. */
bool unpack_gzip(Unpacker *unpacker, const char *file, Bytes packed, Bytes *content);
