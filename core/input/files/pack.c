#include "input/files/pack.h"

#include "libraries/archive.h"

/* More than the headers of one file, or the end of a zip, can take. */
enum { RECORD_BYTES = 512, DAY_AFTER_ZIP_EPOCH = 315619200 };

static bool add_file(const ArchiveLibrary *library, struct archive *writer, const ZipFile *file) {
    struct archive_entry *entry = library->archive_entry_new();
    if (!entry)
        return false;
    library->archive_entry_set_pathname(entry, file->name);
    library->archive_entry_set_mode(entry, AE_IFREG | 0644);
    library->archive_entry_set_mtime(entry, DAY_AFTER_ZIP_EPOCH, 0);
    library->archive_entry_set_size(entry, (la_int64_t)file->content.size);
    bool added = library->archive_write_header(writer, entry) >= ARCHIVE_WARN &&
                 library->archive_write_data(writer, file->content.data, file->content.size) ==
                     (la_ssize_t)file->content.size;
    library->archive_entry_free(entry);
    return added;
}

/* Pictures are compressed already, so all is stored. */
bool zip_pack(Job *job, const ZipFile *files, size_t count, Bytes *zip) {
    size_t room = RECORD_BYTES;
    for (size_t i = 0; i < count; i++)
        room += RECORD_BYTES + 2 * strlen(files[i].name) + files[i].content.size;
    const ArchiveLibrary *library = archive_library(job);
    char *data = library ? job_alloc(job, room, 1) : NULL;
    if (!data)
        return false;
    *zip = (Bytes){data, 0};
    struct archive *writer = library->archive_write_new();
    bool whole = writer && library->archive_write_set_format_zip(writer) == ARCHIVE_OK &&
                 library->archive_write_set_options(writer, "compression=store") == ARCHIVE_OK &&
                 library->archive_write_open_memory(writer, data, room, &zip->size) == ARCHIVE_OK;
    for (size_t i = 0; whole && i < count; i++) {
        whole = job_continues(job) && add_file(library, writer, &files[i]);
        job_free(job, files[i].content.data);
    }
    whole = whole && library->archive_write_close(writer) == ARCHIVE_OK;
    library->archive_write_free(writer);
    return whole || job_fail(job, FAULT_BUSY, NOWHERE, "the zip couldn't be made; try again");
}
