/* Reads images between their texels, and makes their smaller levels. */
#pragma once

#include "trace/kernel/color.h"
#include "trace/world.h"

typedef struct {
    Lanes u, v;           /* 0 to 1 spans the image, from its bottom left */
    Lanes u_blur, v_blur; /* how much of it one sample covers */
    Mask lanes, repeat_u, repeat_v;
    bool bicubic, nearest;
    bool alpha_only;
} MipmapPoint;

/* From the level whose texels are about as large as the sample. Channels run from 0 to 1, or from
 * 0 up in RGBE. */
Rgba mipmap_read(const Mipmap *mipmap, const MipmapPoint *point) PER_KERNEL(mipmap_read);

/* Between the two levels around `level`. At a `steepness` of 1 the blend is linear, and at more it
 * lies nearer halfway. */
Rgba mipmap_read_between(const Mipmap *mipmap, const MipmapPoint *point, Lanes level,
                         float steepness) PER_KERNEL(mipmap_read_between);

void shrink_rows(const Mipmap *mipmap, uint32_t level, uint32_t first, uint32_t count)
    PER_KERNEL(shrink_rows);
