/* One picture in the making: the shot in the world's space, and the rows being drawn. */
#pragma once

#include "trace/camera.h"
#include "trace/film.h"

enum {
    MAX_LANES = 16,
    PROBE_BORDER = MAX_LANES,
    /* Probes look in different directions: any 3 x 3 of them cover the sky evenly, and any 9 x 9
     * nine times as finely. */
    PROBE_PATTERNS = 81,
    PROBE_BORDER_ROWS = 3,
    PROBE_RAYS = 16, /* to the sky, and as many to the key light */
};

typedef struct {
    LightKind kind;
    Float3 place; /* a direction has unit length */
    Color diffuse, specular;
} Lamp;

/* Offsets in a pixel. They repeat past `count`, so that lanes can be loaded from any of them. */
typedef struct {
    uint32_t count;
    float x[MAX_SAMPLES + MAX_LANES], y[MAX_SAMPLES + MAX_LANES];
} SamplePattern;

typedef struct {
    float sky[3][PROBE_RAYS]; /* about +z, denser towards it as a cosine is */
    float t_max[PROBE_RAYS];  /* of each ray to the sky */
    float key[3][PROBE_RAYS]; /* towards the key light's disc */
} ProbePattern;

typedef enum {
    PROBE_X,
    PROBE_Y,
    PROBE_Z,
    PROBE_NORMAL_X, /* the normal is zero where the probe hit nothing */
    PROBE_NORMAL_Y,
    PROBE_NORMAL_Z,
    PROBE_SKY, /* the share of each light that arrives */
    PROBE_KEY,
    PROBE_DRAFT_SKY, /* the same between the two passes of smoothing */
    PROBE_DRAFT_KEY,
    PROBE_FIELDS
} ProbeField;

/* The studio's soft shadows, measured at points `spacing` pixels apart. Each field is a grid with
 * a border of empty probes. */
typedef struct {
    uint32_t spacing, columns, rows;
    size_t stride;
    float *fields[PROBE_FIELDS];
    ProbePattern *patterns;
    Float3 up;
    float floor;
    Float3
        key_gradient; /* the key light falls off across the subject, so no face is one flat tone */
    float key_at_origin;
} OcclusionCache;

typedef struct Shader Shader;

/* A worker's own. */
typedef struct {
    _Alignas(64) Shader *shader; /* scratch memory, made when it is first needed */
    size_t rays_traced;          /* since its last task ended */
} ThreadState;

typedef struct {
    Job *job;
    const World *world;
    const View *view;
    ProjectiveCamera camera;
    Lamp *lamps; /* one for each of the shot's lights */
    SamplePattern samples, edge_samples;
    OcclusionCache cache;
    ThreadState *threads;
    Film film;
} Render;

/* Draws one of the world's views, and hands its rows to the sink. */
bool render_view(Job *job, const World *world, const View *view, BandSink sink);
