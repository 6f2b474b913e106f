/* The formats that raypost writes, and how it knows its own pictures. */
#pragma once

#include <stdint.h>

#include "base/bytes.h"

typedef enum { FORMAT_AUTO, FORMAT_PNG, FORMAT_JPEG, FORMAT_WEBP } PictureFormat;

typedef struct {
    const char *name; /* as the option spells it */
    const char *media_type;
    const char *extension, *other_extension;
    Bytes magic;
    uint32_t max_side;
    bool animates;
} PictureFormatInfo;

/* FORMAT_AUTO is PNG. */
const PictureFormatInfo *picture_format_info(PictureFormat format);

/* By a file's first bytes, or by the end of its name. FORMAT_AUTO if it is none of them. */
PictureFormat picture_format_of(Bytes start);
PictureFormat picture_format_by_name(const char *path);

/* Every picture holds this in its first PICTURE_SIGNED_BYTES. In a PNG it is a tEXt chunk. */
#define PICTURE_SIGNATURE ((Bytes){"Software\0raypost", 16})
enum { PICTURE_SIGNED_BYTES = 96 };

bool picture_is_ours(Bytes start);
