/* The light from all around, taken apart so that a surface can be lit without integrating it.
 *
 * A sun, if there is one, becomes a light of its own. The rest is blurred for each roughness, as in
 * Karis's split sum (2013). For matte surfaces it is split again, into a dim part and the bright
 * part above that, since each casts its own kind of shadow. */
#pragma once

#include "base/vector.h"
#include "image/image.h"
#include "scene/color.h"

enum {
    ENVIRONMENT_WIDTH = 512,
    ENVIRONMENT_LEVELS = 7, /* of roughness, in even steps from 0 to 1 */
    ENVIRONMENT_TEXELS = (512 * 512 + 256 * 256 + 128 * 128 + 64 * 64 + 3 * 32 * 32) / 2,
    IRRADIANCE_TERMS = 9,
    BRIGHT_DIRECTIONS = 1296,
};

typedef enum { PART_DIM, PART_BRIGHT, ENVIRONMENT_PARTS } EnvironmentPart;

/* It holds no pointers, so that the studio's can be worked out when raypost is built. */
typedef struct {
    uint32_t texels[ENVIRONMENT_TEXELS]; /* each level in turn: equirectangular, in RGBE */

    /* How bright a white matte surface is, by its normal (Ramamoorthi and Hanrahan 2001): the
     * factors of 1, x, y, z, xy, yz, zx, x^2 - y^2 and 3z^2 - 1. */
    Color irradiance[ENVIRONMENT_PARTS][IRRADIANCE_TERMS];

    /* Each stands for an equal share of the bright part, and neighbours lie close. */
    Float3 bright_directions[BRIGHT_DIRECTIONS];

    Float3 sun_direction;
    Color sun_color;  /* of a white matte surface that faces it; black if there is none */
    float sun_radius; /* in radians */
} Environment;

/* From an equirectangular image, in RGBE or sRGB. */
bool environment_build(Job *job, const Image *image, Environment *environment);

static inline uint32_t environment_width(uint32_t level) {
    return ENVIRONMENT_WIDTH >> (level < 4 ? level : 4);
}

/* With y up, it reads u = 0.5 + atan2(z, x) / 2 pi and v = 0.5 + asin(y) / pi. Rows run down. */
static inline Vec3 environment_direction(double column, double row, uint32_t width) {
    double around = 2 * M_PI * ((column + 0.5) / width - 0.5),
           down = 2 * M_PI * (row + 0.5) / width;
    return vec3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
}

/* Of one texel of that row. */
static inline float environment_solid_angle(uint32_t row, uint32_t width) {
    return (float)(4 * M_PI / width * sin(M_PI / width) * sin(2 * M_PI * (row + 0.5) / width));
}
