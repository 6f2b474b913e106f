/* How a material reads an image. One image may serve many textures, each in its own way. */
#pragma once

#include "image/image.h"

/* One decoded file. */
typedef struct {
    const char *name;
    Image image;
} NamedImage;

typedef enum {
    WRAP_BY_SHAPE, /* repeats on meshes and planes, and around round shapes; elsewhere it clamps */
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
} Wrap;

/* What a slot that holds one number reads. */
typedef enum { CHANNEL_RED, CHANNEL_GREEN, CHANNEL_BLUE, CHANNEL_ALPHA, CHANNEL_LUMINANCE } Channel;

typedef struct {
    uint32_t image; /* index in Scene.images */
    float transform[2]
                   [3]; /* from (u, v, 1) to the image, which spans 0 to 1 from its bottom left */
    uint8_t uv_set;     /* 0 or 1 */
    uint8_t wrap[2];    /* a Wrap for each axis */
    uint8_t channel;    /* a Channel */
    bool nearest;       /* magnified texels are hard squares */
    bool srgb;          /* it holds encoded colours, not plain numbers */
} Texture;

static inline Texture texture_plain(uint32_t image) {
    return (Texture){.image = image, .transform = {{1, 0, 0}, {0, 1, 0}}};
}
