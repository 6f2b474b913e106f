#include "image/picture_format.h"

#include <strings.h>

static const PictureFormatInfo FORMATS[] = {
    [FORMAT_PNG] = {"png", "image/png", ".png", ".apng", {"\x89PNG", 4}, INT32_MAX, true},
    [FORMAT_JPEG] = {"jpeg", "image/jpeg", ".jpg", ".jpeg", {"\xff\xd8\xff", 3}, 65500, false},
    [FORMAT_WEBP] = {"webp", "image/webp", ".webp", ".webp", {"RIFF", 4}, 16383, true},
};

const PictureFormatInfo *picture_format_info(PictureFormat format) {
    return &FORMATS[format == FORMAT_AUTO ? FORMAT_PNG : format];
}

PictureFormat picture_format_of(Bytes start) {
    for (PictureFormat format = FORMAT_PNG; format < COUNT_OF(FORMATS); format++) {
        Bytes magic = FORMATS[format].magic;
        if (start.size >= magic.size && memcmp(start.data, magic.data, magic.size) == 0)
            return format;
    }
    return FORMAT_AUTO;
}

PictureFormat picture_format_by_name(const char *path) {
    const char *extension = strrchr(path, '.');
    for (PictureFormat format = FORMAT_PNG; extension && format < COUNT_OF(FORMATS); format++)
        if (strcasecmp(extension, FORMATS[format].extension) == 0 ||
            strcasecmp(extension, FORMATS[format].other_extension) == 0)
            return format;
    return FORMAT_AUTO;
}

bool picture_is_ours(Bytes start) {
    size_t size = start.size < PICTURE_SIGNED_BYTES ? start.size : PICTURE_SIGNED_BYTES;
    return picture_format_of(start) != FORMAT_AUTO &&
           memmem(start.data, size, PICTURE_SIGNATURE.data, PICTURE_SIGNATURE.size);
}
