/* The images of a request. They are asked for one by one, then decoded together, each once. */
#pragma once

#include "input/asset/asset.h"

typedef struct {
    const char *name;
    uint32_t file; /* NO_INDEX for an embedded image */
    Bytes content;
    Place named_at;
    bool required; /* by any of those that ask for it */
    bool srgb;
    uint32_t enough_side; /* as in ImageRequest */
    uint32_t image; /* once decoded: its index in the scene, or NO_INDEX if it is unreadable */
} WantedImage;

/* It starts zeroed, but for the import. */
typedef struct {
    Import *import;
    NameTable keys; /* paths, or the addresses of embedded images; numbered as `wanted` */
    LIST(WantedImage) wanted;
} ImageSet;

/* What one use asks of an image. */
typedef struct {
    bool required; /* whatever the source says */
    bool srgb;
    uint32_t enough_side;
} ImageUse;

/* `ticket` is for images_result, and becomes NO_INDEX if the image is absent or idle. */
bool images_want(ImageSet *set, const ImageSource *source, ImageUse use, uint32_t *ticket);

/* Adds all that can be decoded to the scene, and reports the rest as unreadable. */
bool images_load(ImageSet *set, Scene *scene);

/* The index in the scene's images, or NO_INDEX. */
static inline uint32_t images_result(const ImageSet *set, uint32_t ticket) {
    return ticket == NO_INDEX ? NO_INDEX : set->wanted.items[ticket].image;
}
