/* The offsets are those of PKWARE's APPNOTE, sections 4.3.12 to 4.3.16. */
#include "input/files/zip_names.h"

#include <stdint.h>
#include <strings.h>

enum { END_BYTES = 22, END64_BYTES = 56, LOCATOR_BYTES = 20, ENTRY_BYTES = 46 };

static uint64_t field(Bytes zip, size_t offset, int size) {
    uint64_t value = 0;
    while (size--)
        value = value << 8 | (uint8_t)zip.data[offset + (size_t)size];
    return value;
}

static bool has_record(Bytes zip, uint64_t offset, size_t size, const char *signature) {
    return offset <= zip.size && size <= zip.size - offset &&
           memcmp(zip.data + offset, signature, 4) == 0;
}

static uint64_t find_directory(Bytes zip) {
    for (size_t comment = 0; comment <= UINT16_MAX && comment + END_BYTES <= zip.size; comment++) {
        size_t end = zip.size - END_BYTES - comment, locator = end - LOCATOR_BYTES;
        if (!has_record(zip, end, END_BYTES, "PK\5\6"))
            continue;
        if (!has_record(zip, locator, LOCATOR_BYTES, "PK\6\7"))
            return field(zip, end + 16, 4);
        uint64_t end64 = field(zip, locator + 8, 8);
        return has_record(zip, end64, END64_BYTES, "PK\6\6") ? field(zip, end64 + 48, 8) : zip.size;
    }
    return zip.size;
}

static bool has_name(Bytes zip, const char *ending, bool whole) {
    if (!has_record(zip, 0, 4, "PK\3\4"))
        return false;
    size_t wanted = strlen(ending);
    for (uint64_t at = find_directory(zip); has_record(zip, at, ENTRY_BYTES, "PK\1\2");) {
        size_t size = field(zip, at + 28, 2), name_end = at + ENTRY_BYTES + size;
        if (name_end <= zip.size && (whole ? size == wanted : size > wanted) &&
            strncasecmp(zip.data + name_end - wanted, ending, wanted) == 0)
            return true;
        at = name_end + field(zip, at + 30, 2) + field(zip, at + 32, 2);
    }
    return false;
}

bool zip_has_file(Bytes zip, const char *path) {
    return has_name(zip, path, true);
}

bool zip_has_extension(Bytes zip, const char *extension) {
    return has_name(zip, extension, false);
}
