#include "input/files/unpack.h"

#include <locale.h>
#include <string.h>

#include "base/list.h"
#include "input/files/archive_feed.h"
#include "input/files/file_kind.h"
#include "input/files/path.h"

enum {
    SLICE_BYTES = 256 << 10, /* unpacked between two checkpoints */
    LIBRARY_BYTES = 1 << 20, /* libarchive's own buffers */
    BZIP2_BYTES = 4 << 20,
    TAR_BLOCK = 512,   /* also what an entry that is left out counts, so that none is free */
    LIKELY_RATIO = 16, /* a stated size is believed up to this many times the archive's */
};

/* The ways to compress a zip's entry, by the names in libarchive's description of the format. */
typedef struct {
    const char *name;
    size_t workspace;
    bool long_window; /* the decoder may keep a copy of all its output */
} ZipMethod;

static const ZipMethod ZIP_METHODS[] = {
    {"(uncompressed)", 0, false}, {"(deflation)", 0, false}, {"(bzip)", BZIP2_BYTES, false},
    {"(lzma)", 0, true},          {"(xz)", 0, true},         {"(zstd)", 0, true},
};

typedef struct {
    Unpacker *unpacker;
    Job *job;
    Place place;
    Gzip *gzip;                    /* for a single file; or else: */
    const ArchiveLibrary *library; /* with the rest */
    struct archive *archive;
    ArchiveFeed feed;
    bool long_window;
    size_t window_bytes; /* charged so far; libarchive keeps a decoder until its next use */
    TakeFile *take;
    void *context;
} ArchiveReader;

static bool fail_damaged(const ArchiveReader *reader) {
    const char *reason = reader->library->archive_error_string(reader->archive);
    return job_fail(reader->job, FAULT_CONTENT, reader->place,
                    "the archive is damaged or cut off (%s); pack it again as zip, tar or tar.gz",
                    reason ? reason : "it ends early");
}

static bool has_room(const ArchiveReader *reader, size_t bytes) {
    size_t limit = reader->job->limits.max_unpacked;
    return bytes <= limit - reader->unpacker->bytes ||
           job_fail_limit(reader->job, LIMIT_UNPACKED, reader->place,
                          "the archives unpack to more than %zu bytes; send less", limit);
}

static bool count_bytes(const ArchiveReader *reader, size_t bytes) {
    if (!has_room(reader, bytes))
        return false;
    reader->unpacker->bytes += bytes;
    return true;
}

static bool charge_window(ArchiveReader *reader, size_t bytes) {
    if (bytes <= reader->window_bytes)
        return true;
    if (!job_charge(reader->job, bytes - reader->window_bytes))
        return false;
    reader->window_bytes = bytes;
    return true;
}

static bool read_slice(const ArchiveReader *reader, char *buffer, size_t room, size_t *size) {
    room = room < SLICE_BYTES ? room : SLICE_BYTES;
    if (reader->gzip)
        return gzip_read(reader->gzip, buffer, room, size);
    la_ssize_t result = reader->library->archive_read_data(reader->archive, buffer, room);
    *size = (size_t)result;
    return result >= 0 || fail_damaged(reader);
}

/* Reads the current file. Without `content`, the bytes are counted and dropped. */
static bool read_file(ArchiveReader *reader, size_t likely_size, Bytes *content) {
    Job *job = reader->job;
    LIST(char) data = {0};
    for (size_t wanted = likely_size + 1, size = 1; size; wanted = 1) {
        if (!job_continues(job) || !list_reserve(job, &data, wanted) ||
            !read_slice(reader, data.items + data.count, data.capacity - data.count, &size) ||
            !count_bytes(reader, size))
            return false;
        data.count += content ? size : 0;
        if (reader->long_window && !charge_window(reader, data.count))
            return false;
    }
    if (content)
        *content = (Bytes){data.items, data.count};
    else
        job_free(job, data.items);
    return true;
}

static size_t believable(size_t stated_size, Bytes packed) {
    return stated_size < LIKELY_RATIO * packed.size ? stated_size : LIKELY_RATIO * packed.size;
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

/* A zip can be read past an entry, but a tar.gz only through it. */
static bool skip_entry(ArchiveReader *reader, size_t stated_size) {
    size_t room = stated_size < SLICE_BYTES ? stated_size : SLICE_BYTES;
    return count_bytes(reader, TAR_BLOCK) &&
           (reader->feed.is_zip ||
            (has_room(reader, stated_size) && read_file(reader, room, NULL)));
}

static bool accept_zip_method(ArchiveReader *reader, const char *name) {
    const char *format = reader->library->archive_format_name(reader->archive);
    for (const ZipMethod *method = ZIP_METHODS; method < ZIP_METHODS + COUNT_OF(ZIP_METHODS);
         method++) {
        if (strstr(format, method->name)) {
            reader->long_window = method->long_window;
            return charge_window(reader, method->workspace);
        }
    }
    return job_fail(reader->job, FAULT_UNSUPPORTED, reader->place,
                    "'%.200s' is compressed with %s, which raypost doesn't read; pack the zip "
                    "again with plain Deflate, or use tar.gz",
                    name, strstr(format, "deflation-64") ? "Deflate64" : "a rare method");
}

static bool take_entry(ArchiveReader *reader, struct archive_entry *entry) {
    const char *name = reader->library->archive_entry_pathname(entry);
    if (!name)
        return fail_damaged(reader);
    size_t stated = (size_t)reader->library->archive_entry_size(entry);
    if (reader->library->archive_entry_filetype(entry) != AE_IFREG ||
        reader->library->archive_entry_hardlink(entry) ||
        (is_hidden(name) && !reader->unpacker->takes_hidden))
        return skip_entry(reader, stated);
    if (reader->library->archive_entry_is_encrypted(entry))
        return job_fail(reader->job, FAULT_UNSUPPORTED, reader->place,
                        "the archive is encrypted; pack it again without a password");

    FilePath buffer;
    Bytes content = {0};
    if (reader->feed.is_zip) {
        reader->unpacker->has_legacy_names |= !is_utf8(bytes_of(name));
        name = path_as_utf8(name, &buffer);
    }
    return (!reader->feed.is_zip || accept_zip_method(reader, name)) && has_room(reader, stated) &&
           read_file(reader, believable(stated, reader->feed.packed), &content) &&
           reader->take(reader->context, name, content);
}

/* A tar's last block of padding is free; anything longer counts. */
static bool read_to_end(ArchiveReader *reader) {
    size_t size;
    if (!archive_feed_drain(&reader->feed, &size))
        return false;
    while (size)
        if (!archive_feed_drain(&reader->feed, &size) || !count_bytes(reader, size))
            return false;
    return true;
}

static bool take_entries(ArchiveReader *reader) {
    if (archive_feed_open(&reader->feed, reader->archive) != ARCHIVE_OK)
        return reader->feed.is_zip
                   ? job_fail(reader->job, FAULT_CONTENT, reader->place,
                              "the zip is damaged or cut off (the directory at its end is "
                              "missing); pack or fetch it again")
                   : fail_damaged(reader);
    while (job_continues(reader->job)) {
        struct archive_entry *entry;
        int status = archive_feed_next_header(&reader->feed, reader->archive, &entry);
        if (status == ARCHIVE_EOF)
            return read_to_end(reader);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_damaged(reader);
        if (!take_entry(reader, entry))
            return false;
    }
    return false;
}

/* A zip may have something before it, such as a program that unpacks it. */
static bool is_zip(const char *file, Bytes packed) {
    FileType type = file_type_by_signature(packed);
    type = type.kind == FILE_ARCHIVE ? type : file_type_by_name(file ? file : "");
    return type.kind == FILE_ARCHIVE && strcmp(type.name, "zip") == 0;
}

bool unpack_archive(Unpacker *unpacker, const char *file, Bytes packed, TakeFile *take,
                    void *context) {
    Job *job = unpacker->job;
    const ArchiveLibrary *library = archive_library(job);
    if (!library || !job_charge(job, LIBRARY_BYTES))
        return false;
    /* libarchive gives names in the thread's encoding, and none at all if they don't fit it. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    ArchiveReader reader = {
        .unpacker = unpacker,
        .job = job,
        .place = {file, 0},
        .library = library,
        .archive = library->archive_read_new(),
        .feed = {.library = library,
                 .job = job,
                 .place = {file, 0},
                 .packed = packed,
                 .is_zip = is_zip(file, packed)},
        .take = take,
        .context = context,
    };
    bool done = reader.archive ? take_entries(&reader)
                               : job_fail(job, FAULT_BUSY, NOWHERE, "out of memory; try again");
    library->archive_read_free(reader.archive);
    archive_feed_close(&reader.feed);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    job_refund(job, LIBRARY_BYTES + reader.window_bytes);
    return done;
}

bool gzip_holds_tar(Job *job, const char *file, Bytes packed, bool *verdict) {
    char block[TAR_BLOCK];
    Bytes start = {block, 0};
    Gzip *gzip = gzip_open(job, file, packed);
    if (!gzip || !gzip_read(gzip, block, sizeof block, &start.size))
        return false;
    job_free(job, gzip);
    if (is_gzip(start))
        return job_fail(job, FAULT_UNSUPPORTED, (Place){file, 0},
                        "this is gzip inside gzip; unpack it once, with gunzip");
    FileType type = file_type_by_signature(start);
    *verdict = type.kind == FILE_ARCHIVE && strcmp(type.name, "tar") == 0;
    return true;
}

bool unpack_gzip(Unpacker *unpacker, const char *file, Bytes packed, Bytes *content) {
    Job *job = unpacker->job;
    uint32_t stated = 0; /* the size ends the file, modulo 4 GiB */
    if (packed.size >= sizeof stated)
        memcpy(&stated, packed.data + packed.size - sizeof stated, sizeof stated);
    ArchiveReader reader = {unpacker, job, {file, 0}, .gzip = gzip_open(job, file, packed)};
    bool done = reader.gzip && read_file(&reader, believable(stated, packed), content);
    job_free(job, reader.gzip);
    return done;
}
