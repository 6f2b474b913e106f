#include "input/files/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <string.h>

#include "base/list.h"
#include "input/files/path.h"

enum {
    SLICE_BYTES = 256 << 10, /* unpacked between two checkpoints */
    LIBRARY_BYTES = 1 << 20, /* libarchive's own buffers */
    HEADER_BYTES = 512,      /* what an entry that is left out counts, so that none is free */
    LIKELY_RATIO = 16,       /* a stated size is believed up to this many times the archive's */
};

typedef struct {
    Unpacker *unpacker;
    Job *job;
    Place place;
    size_t packed_size;
    struct archive *archive;
} Reader;

static bool fail_damaged(const Reader *reader) {
    const char *reason = archive_error_string(reader->archive);
    return job_fail(reader->job, FAULT_CONTENT, reader->place,
                    "the archive is damaged or cut off (%s); pack it again as zip, tar or tar.gz",
                    reason ? reason : "it ends early");
}

static bool fail_to_open(const Reader *reader, Bytes content) {
    bool gzipped = content.size >= 2 && memcmp(content.data, "\x1f\x8b", 2) == 0;
    if (!gzipped || archive_errno(reader->archive) != EILSEQ)
        return fail_damaged(reader);
    return job_fail(reader->job, FAULT_UNSUPPORTED, reader->place,
                    "this is gzip without a tar archive inside, or is cut off; send the file as it "
                    "is, or in a zip or tar.gz");
}

static bool has_room(const Reader *reader, size_t bytes) {
    size_t limit = reader->job->limits.max_unpacked;
    return bytes <= limit - reader->unpacker->bytes ||
           job_fail_limit(reader->job, LIMIT_UNPACKED, reader->place,
                          "the archives unpack to more than %zu bytes; send less", limit);
}

static bool count_bytes(const Reader *reader, size_t bytes) {
    if (!has_room(reader, bytes))
        return false;
    reader->unpacker->bytes += bytes;
    return true;
}

/* Reads the current entry. Without `content`, the bytes are counted and dropped. */
static bool read_entry(const Reader *reader, size_t likely_size, Bytes *content) {
    Job *job = reader->job;
    LIST(char) data = {0};
    for (size_t wanted = likely_size + 1;; wanted = 1) {
        if (!job_continues(job) || !list_reserve(job, &data, wanted))
            return false;
        size_t room = data.capacity - data.count;
        la_ssize_t size = archive_read_data(reader->archive, data.items + data.count,
                                            room < SLICE_BYTES ? room : SLICE_BYTES);
        if (size == 0)
            break;
        if (size < 0)
            return fail_damaged(reader);
        if (!count_bytes(reader, (size_t)size))
            return false;
        data.count += content ? (size_t)size : 0;
    }
    if (content)
        *content = (Bytes){data.items, data.count};
    else
        job_free(job, data.items);
    return true;
}

static bool is_hidden(const char *name) {
    for (const char *part = name; *part; part += strspn(part, "/\\")) {
        size_t size = strcspn(part, "/\\");
        if (*part == '.' && (size > 2 || strspn(part, ".") < size))
            return true;
        if (size == strlen("__MACOSX") && memcmp(part, "__MACOSX", size) == 0)
            return true;
        part += size;
    }
    return false;
}

static bool is_zip(const Reader *reader) {
    return (archive_format(reader->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

/* A zip can be read past an entry, but a tar.gz only through it. */
static bool skip_entry(const Reader *reader, size_t stated_size) {
    size_t room = stated_size < SLICE_BYTES ? stated_size : SLICE_BYTES;
    return count_bytes(reader, HEADER_BYTES) &&
           (is_zip(reader) || (has_room(reader, stated_size) && read_entry(reader, room, NULL)));
}

static bool take_entry(const Reader *reader, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry);
    if (!name)
        return fail_damaged(reader);
    size_t stated = (size_t)archive_entry_size(entry), likely = LIKELY_RATIO * reader->packed_size;
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) ||
        is_hidden(name))
        return skip_entry(reader, stated);
    if (archive_entry_is_encrypted(entry))
        return job_fail(reader->job, FAULT_UNSUPPORTED, reader->place,
                        "the archive is encrypted; pack it again without a password");

    Path buffer;
    Bytes content = {0};
    if (!has_room(reader, stated) ||
        !read_entry(reader, stated < likely ? stated : likely, &content))
        return false;
    if (is_zip(reader))
        name = path_as_utf8(name, &buffer);
    return reader->unpacker->take(reader->unpacker->context, name, content);
}

static bool take_entries(const Reader *reader, Bytes content) {
    archive_read_support_filter_gzip(reader->archive);
    archive_read_support_format_tar(reader->archive);
    archive_read_support_format_zip(reader->archive);
    if (archive_read_open_memory(reader->archive, content.data, content.size) != ARCHIVE_OK)
        return fail_to_open(reader, content);
    while (job_continues(reader->job)) {
        struct archive_entry *entry;
        int status = archive_read_next_header(reader->archive, &entry);
        if (status == ARCHIVE_EOF)
            return true;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_damaged(reader);
        if (!take_entry(reader, entry))
            return false;
    }
    return false;
}

bool unpack(Unpacker *unpacker, const char *file, Bytes content) {
    Job *job = unpacker->job;
    if (!job_charge(job, LIBRARY_BYTES))
        return false;
    /* libarchive gives names in the thread's encoding, and none at all if they don't fit it. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    Reader reader = {unpacker, job, {file, 0}, content.size, archive_read_new()};
    bool done = reader.archive ? take_entries(&reader, content)
                               : job_fail(job, FAULT_BUSY, NOWHERE, "out of memory; try again");
    archive_read_free(reader.archive);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    job_refund(job, LIBRARY_BYTES);
    return done;
}
