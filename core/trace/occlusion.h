/* The studio's occlusion cache: soft shadows without noise, at a few rays a pixel.
 *
 * Before the picture is drawn, a coarse grid of points that the camera sees each send a handful of
 * rays over their hemisphere, and to the environment's bright part. Neighbouring records use
 * different directions, and are averaged where they lie on the same surface (interleaved sampling,
 * Keller and Heidrich 2001). What they hold is the share of light that arrives, which multiplies
 * unshadowed shading (Heitz and others 2018), so that smoothing blurs no detail of the material. */
#pragma once

#include "base/job.h"
#include "base/vector.h"

enum {
    OCCLUSION_RAYS = 16, /* of each kind, from each record */
    /* Any 3 x 3 records cover their directions evenly, and any 9 x 9 nine times as finely. */
    OCCLUSION_PATTERNS = 81,
    OCCLUSION_SMOOTHINGS = 3,
    OCCLUSION_BORDER = 16,
    OCCLUSION_BORDER_ROWS = 3,
};

typedef struct {
    float cosine[3][OCCLUSION_RAYS]; /* about +z, denser towards it as a cosine is */
    float t_max[OCCLUSION_RAYS];     /* of each of those, where only near things count */
    float bright[3][OCCLUSION_RAYS]; /* in the world */
} OcclusionPattern;

/* The share that arrives of the dim part, of the bright part, and of what the surface mirrors. */
typedef enum { VISIBLE_DIM, VISIBLE_BRIGHT, VISIBLE_GLOSSY, VISIBILITIES } Visibility;

/* Where the numbers of a record start. The normal is zero where the camera sees nothing. */
typedef enum {
    RECORD_POINT = 0,
    RECORD_NORMAL = 3,
    RECORD_ROUGH = 6, /* the visibilities as traced, and between two rounds of smoothing */
    RECORD_VISIBILITY = RECORD_ROUGH + VISIBILITIES,
    RECORD_FIELDS = RECORD_VISIBILITY + VISIBILITIES
} RecordField;

/* Records lie `spacing` pixels apart. Each field is a grid with a border of empty records. */
typedef struct {
    uint32_t spacing, columns, rows;
    size_t stride;
    float *fields[RECORD_FIELDS];
    OcclusionPattern *patterns;
    uint32_t smoothings; /* so far */
    float bright_share;  /* of the environment's light */
} OcclusionCache;

typedef struct Render Render;

/* Fills the render's cache. */
bool occlusion_measure(Render *render);

static inline size_t record_index(const OcclusionCache *cache, ptrdiff_t column, ptrdiff_t row) {
    return (size_t)(row + OCCLUSION_BORDER_ROWS) * cache->stride +
           (size_t)(column + OCCLUSION_BORDER);
}
