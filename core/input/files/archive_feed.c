#include "input/files/archive_feed.h"

enum {
    SLICE_BYTES = 32 << 10,
    MAX_TAR_HEADER_BYTES = 1 << 20,
    /* What libarchive allocates for a byte of header, at worst: a record for each 46 bytes of a
     * zip's directory, and two list nodes for each 4 bytes of a tar's sparse map. */
    ZIP_HEADER_COST = 6,
    TAR_HEADER_COST = 32,
};

static bool count_header(ArchiveFeed *feed, size_t size) {
    feed->header_bytes += size;
    if (!feed->is_zip && feed->header_bytes > MAX_TAR_HEADER_BYTES)
        return job_fail(feed->job, FAULT_LIMIT, feed->place,
                        "a file in the tar archive has more than %d bytes of header; pack it again "
                        "without --sparse and --xattrs",
                        MAX_TAR_HEADER_BYTES);
    size_t cost = feed->header_bytes * (feed->is_zip ? ZIP_HEADER_COST : TAR_HEADER_COST);
    if (cost <= feed->charged)
        return true;
    if (!job_charge(feed->job, cost - feed->charged))
        return false;
    feed->charged = cost;
    return true;
}

static bool next_slice(ArchiveFeed *feed, Bytes *slice) {
    if (feed->gzip) {
        slice->data = feed->inflated;
        return gzip_read(feed->gzip, feed->inflated, SLICE_BYTES, &slice->size);
    }
    size_t left = feed->packed.size - feed->offset;
    *slice = (Bytes){feed->packed.data + feed->offset, left < SLICE_BYTES ? left : SLICE_BYTES};
    feed->offset += slice->size;
    return job_continues(feed->job);
}

static la_ssize_t on_read(struct archive *archive, void *context, const void **data) {
    (void)archive;
    ArchiveFeed *feed = context;
    Bytes slice;
    if (!next_slice(feed, &slice) || (feed->in_header && !count_header(feed, slice.size)))
        return ARCHIVE_FATAL;
    *data = slice.data;
    return (la_ssize_t)slice.size;
}

static la_int64_t on_seek(struct archive *archive, void *context, la_int64_t offset, int whence) {
    (void)archive;
    ArchiveFeed *feed = context;
    size_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? feed->offset : feed->packed.size;
    size_t target = base + (size_t)offset;
    if (target > feed->packed.size)
        return ARCHIVE_FATAL;
    feed->offset = target;
    return (la_int64_t)target;
}

/* Only the seekable zip reader is offered: the streaming one inflates entries just to skip them. */
int archive_feed_open(ArchiveFeed *feed, struct archive *archive) {
    if (is_gzip(feed->packed) &&
        !((feed->gzip = gzip_open(feed->job, feed->place.file, feed->packed)) &&
          (feed->inflated = job_alloc(feed->job, SLICE_BYTES, 1))))
        return ARCHIVE_FATAL;
    if (feed->is_zip) {
        feed->library->archive_read_support_format_zip_seekable(archive);
        feed->library->archive_read_set_seek_callback(archive, on_seek);
    } else {
        feed->library->archive_read_support_format_tar(archive);
    }
    return feed->library->archive_read_open(archive, feed, NULL, on_read, NULL);
}

int archive_feed_next_header(ArchiveFeed *feed, struct archive *archive,
                             struct archive_entry **entry) {
    feed->in_header = true;
    feed->header_bytes = 0;
    int status = feed->library->archive_read_next_header(archive, entry);
    feed->in_header = false;
    return status;
}

bool archive_feed_drain(ArchiveFeed *feed, size_t *size) {
    *size = 0;
    return !feed->gzip || gzip_read(feed->gzip, feed->inflated, SLICE_BYTES, size);
}

void archive_feed_close(ArchiveFeed *feed) {
    job_refund(feed->job, feed->charged);
    job_free(feed->job, feed->inflated);
    job_free(feed->job, feed->gzip);
}
