/* Reads textures between their texels, and makes their smaller levels. */
#pragma once

#include "trace/kernel/color.h"
#include "trace/world.h"

typedef struct {
    Lanes u, v;           /* 0 to 1 spans the image, from its bottom left */
    Lanes u_blur, v_blur; /* how much of it one sample covers */
    Mask lanes, repeat_u, repeat_v;
    bool bicubic;
} TexturePoint;

/* Channels run from 0 to 1, with no gamma applied. */
Rgba texture_read(const Mipmap *mipmap, const TexturePoint *point) PER_KERNEL(texture_read);

void shrink_rows(const Mipmap *mipmap, uint32_t level, uint32_t first, uint32_t count)
    PER_KERNEL(shrink_rows);
