/* Feeds an archive to libarchive in slices, inflating it first if it is gzipped. libarchive has no
 * hook for its allocations, but they grow only with the headers that it reads. So the feed is where
 * they are counted, and where the library can be cancelled. */
#pragma once

#include "input/files/gzip.h"
#include "libraries/archive.h"

typedef struct {
    const ArchiveLibrary *library;
    Job *job;
    Place place;
    Bytes packed;
    bool is_zip;

    size_t offset; /* in `packed`, unless that is gzipped */
    Gzip *gzip;
    char *inflated;
    bool in_header;
    size_t header_bytes; /* of the entry that is being opened */
    size_t charged;
} ArchiveFeed;

/* These two return libarchive's status. If the feed is why it is an error, the job has failed. */
int archive_feed_open(ArchiveFeed *feed, struct archive *archive);
int archive_feed_next_header(ArchiveFeed *feed, struct archive *archive,
                             struct archive_entry **entry);

/* Reads what follows the last entry of a tar.gz, for the sake of its checksum. `size` becomes the
 * number of bytes, and 0 at the end. */
bool archive_feed_drain(ArchiveFeed *feed, size_t *size);

void archive_feed_close(ArchiveFeed *feed);
