/* Equirectangular pictures of linear light, twice as wide as high, and their blurring. */
#pragma once

#include "base/quad.h"
#include "image/image.h"
#include "scene/color.h"

typedef struct {
    Quad *light; /* rows run from the top */
    uint32_t width;
} Panorama;

/* Each texel is the mean of the image under it. */
bool panorama_from_image(Job *job, const Image *image, uint32_t width, Panorama *panorama);

bool panorama_halve(Job *job, const Panorama *whole, Panorama *half);

/* Writes, in RGBE, what a GGX lobe of this roughness reflects when it is seen head on. */
bool panorama_prefilter(Job *job, const Panorama *panorama, double roughness, uint32_t *texels);

static inline float quad_luminance(Quad light) {
    return color_luminance((Color){light[0], light[1], light[2]});
}
