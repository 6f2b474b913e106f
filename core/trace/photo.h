/* The photo look: paths are traced for a few rows of tiles at a time, and the rows are denoised and
 * developed as soon as those around them are known. */
#pragma once

#include "trace/light_table.h"
#include "trace/render.h"

typedef struct PathTracer PathTracer;

/* What a sample tells of its pixel. Colours are multiplied by alpha. */
typedef enum {
    AOV_NOISY = 0,      /* RGBA: the light that is denoised */
    AOV_CLEAN = 4,      /* RGBA: what the camera sees to glow, and the coverage; never denoised */
    AOV_MODULATION = 8, /* RGBA: the noisy light is denoised as a multiple of this */
    AOV_GUIDES = 12,    /* the normal and the albedo of the first surface that isn't a mirror */
    AOV_SUMMED = 18,

    /* Of these, a pixel takes the greatest. They are as in FilmTile, for the clean light. */
    AOV_DIMMING = AOV_SUMMED,
    AOV_LIT,
    AOV_COUNT,
} Aov;

enum {
    GUIDES = AOV_SUMMED - AOV_GUIDES,
    /* Samples in a row are spread evenly, so the means of such groups tell the true variance better
     * than single samples do. */
    SAMPLE_GROUP = 4,
    PATHS_A_TASK = 2048,
    FLOOR_MARGIN =
        2, /* in pixels, without shadow, so that the denoiser leaves the outermost clear */
};

typedef struct {
    float of[AOV_COUNT];
    float squares[4], guide_squares; /* of the groups' sums */
    uint32_t count;
} PixelSums;

/* The listed pixels still take samples, and have all had the same number. */
typedef struct {
    PixelSums pixels[TILE_AREA];
    uint8_t listed[TILE_AREA]; /* each is row * TILE_SIDE + column */
    uint32_t count, samples;
    uint32_t x, y, width, height;
} PhotoTile;

/* The window holds one float a pixel in each plane. */
typedef enum {
    /* A signal is the noisy light over its modulation, and then the variances of RGB and alpha. */
    SIGNAL_VARIANCE = 4,
    SIGNAL_PLANES = 6,

    PLANE_SIGNAL = 0,
    PLANE_CLEAN = SIGNAL_PLANES,
    PLANE_MODULATION = PLANE_CLEAN + 4,
    PLANE_LIT = PLANE_MODULATION + 4,
    PLANE_GUIDES,
    PLANE_GUIDE_VARIANCE = PLANE_GUIDES + GUIDES,
    PLANE_FILTERED, /* two more signals, which the denoiser's passes write in turn */
    PLANE_COUNT = PLANE_FILTERED + 2 * SIGNAL_PLANES,
} Plane;

/* The first pass smooths the variance. They reach 1, 2, 4, 8, 16 and 1 pixels: an apron. */
enum { DENOISE_PASSES = 6, DENOISE_APRON = 2 * TILE_SIDE };

/* Some rows of the picture, in a ring. Each may be read an apron past either end. */
typedef struct {
    float *floats;
    size_t stride; /* from one plane of a row to the next */
    uint32_t rows;
} PhotoWindow;

/* A thin lens, for rays that start on the camera's plane. */
typedef struct {
    float radius;       /* of their origins; it is negative beyond the focus */
    float slope;        /* how far the rim's rays turn inwards, for each unit of depth */
    float focal_length; /* the depth of what is sharp */
} Lens;

typedef struct {
    Render *render;
    PathTracer **tracers; /* each thread's scratch memory, made when it is first needed */
    LightTable environment, emitters, floor;
    float floor_irradiance, floor_reach;
    bool has_sun; /* the last of the lights is the environment's */
    Lens lens;
    uint32_t most_samples;
    PhotoWindow window;
} Photo;

/* Draws all the view's rows, and hands them to the sink. */
bool photo_expose(Render *render, BandSink sink);

/* The first plane of a row. */
static inline float *window_row(const PhotoWindow *window, uint32_t y) {
    return window->floats + DENOISE_APRON +
           (size_t)(y % window->rows) * PLANE_COUNT * window->stride;
}

/* The signal after so many of the denoiser's passes. */
static inline Plane signal_after(uint32_t passes) {
    return passes ? PLANE_FILTERED + passes % 2 * SIGNAL_PLANES : PLANE_SIGNAL;
}
