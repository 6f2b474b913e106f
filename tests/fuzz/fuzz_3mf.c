/* The input is a package's parts with form feeds between them, since no mutation of a zip gets past
 * its checksums. */
#include "fuzz.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

static const char *const PARTS[] = {"3D/3dmodel.model",
                                    "3D/a.ppm",
                                    "3D/a.model",
                                    "Metadata/model_settings.config",
                                    "Metadata/project_settings.config",
                                    "_rels/.rels"};

static void add_part(struct archive *zip, const char *name, Bytes content) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(zip, entry);
    archive_write_data(zip, content.data, content.size);
    archive_entry_free(entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t room = 2 * size + (64 << 10), used = 0;
    char *package = malloc(room);
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_set_bytes_in_last_block(zip, 1);
    archive_write_open_memory(zip, package, room, &used);
    for (size_t part = 0, at = 0; part < COUNT_OF(PARTS) && at < size; part++) {
        const uint8_t *end = memchr(data + at, '\f', size - at);
        Bytes content = {(const char *)data + at, end ? (size_t)(end - data) - at : size - at};
        add_part(zip, PARTS[part], content);
        at += content.size + 1;
    }
    archive_write_free(zip);

    Trial trial;
    trial_begin(&trial, size);
    SourceFile file = {"model.3mf", ROLE_FILE, {package, used}};
    trial_finish(&trial, &(FileSource){.files = &file, .count = 1});
    free(package);
    return 0;
}
