/* Inflates one layer of gzip, and verifies its checksums. libarchive's filter does neither: it
 * unwraps layer after layer out of our sight, and ignores the CRC. */
#pragma once

#include "base/memory.h"

typedef struct Gzip Gzip;

bool is_gzip(Bytes content);

/* `file` is for messages, and may be NULL. The caller frees the result. */
Gzip *gzip_open(Job *job, const char *file, Bytes packed);

/* Fills the buffer, unless the data ends first. The last checksum has been verified only once a
 * call falls short. */
bool gzip_read(Gzip *gzip, char *buffer, uint32_t room, size_t *size);
