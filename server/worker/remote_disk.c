#include "worker/remote_disk.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"
#include "worker/channel.h"

enum { BYTES_A_READ = 2 << 20 };

static size_t asker(const Disk *disk) {
    return disk == &EARLIER_DISK ? ASKS_FOR_EARLIER : 0;
}

static bool has(const Disk *disk, const char *path) {
    return channel_ask(MESSAGE_HAS, asker(disk), bytes_of(path), NULL).number;
}

typedef struct {
    int file;
    char *data;
    atomic_int error;
} Reading;

static void read_part(void *context, size_t at, size_t end) {
    Reading *reading = context;
    while (at < end) {
        ssize_t got = pread(reading->file, reading->data + at, end - at, (off_t)at);
        if (got <= 0) {
            reading->error = got ? errno : ENODATA;
            return;
        }
        at += (size_t)got;
    }
}

static bool read_file(const Disk *disk, Job *job, const char *path, Bytes *content) {
    Reading reading = {0};
    size_t size = channel_ask(MESSAGE_OPEN, asker(disk), bytes_of(path), &reading.file).number;
    reading.data = job_alloc(job, size, 1);
    job_parallel_ranges(job, size, BYTES_A_READ, read_part, &reading);
    close(reading.file);
    *content = (Bytes){reading.data, size};
    if (reading.error)
        job_fail(job, FAULT_MISSING_FILE, (Place){path, 0}, "can't read the file: %s",
                 strerror(reading.error));
    return job_continues(job);
}

/* The inputs of a folder share their listings, so the latest outlast their jobs. */
typedef struct {
    char *bytes;
    PathIndex index;
} KeptListing;

static const char *take_text(const char *at, Bytes *text) {
    text->data = at;
    return at + text->size + 1;
}

static void receive_listing(KeptListing *kept, size_t size) {
    free(kept->bytes);
    free(kept->index.items);
    *kept = (KeptListing){malloc(size + 1), {.items = malloc(size + 1)}};
    if (!kept->bytes || !kept->index.items)
        abort();
    channel_receive(kept->bytes, size);
    for (const char *at = kept->bytes; at < kept->bytes + size;) {
        PathEntry *entry = memcpy(&kept->index.items[kept->index.count++], at, sizeof *entry);
        at = take_text(take_text(at + sizeof *entry, &entry->path), &entry->key);
    }
}

static const PathIndex *list(const Disk *disk, Job *job, Reach reach) {
    static KeptListing listings[2 * REACH_COUNT];
    (void)job;
    size_t which = asker(disk) + reach;
    channel_lock();
    Response response = channel_ask(MESSAGE_LIST, which, bytes_of(""), NULL);
    if (response.number == LISTING_NEW)
        receive_listing(&listings[which], response.size);
    channel_unlock();
    return response.number == LISTING_NONE ? NULL : &listings[which].index;
}

const Disk REMOTE_DISK = {.has = has, .read = read_file, .list = list};
const Disk EARLIER_DISK = {.has = has, .read = read_file, .list = list};
