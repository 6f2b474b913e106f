/* One view of a world in the making. */
#pragma once

#include "trace/camera.h"
#include "trace/film.h"
#include "trace/lights.h"
#include "trace/occlusion.h"
#include "trace/pixel_pattern.h"

/* The studio samples adaptively. A first pass takes one of each pixel's usual samples, which is
 * enough where its neighbours agree. The usual ones then decide whether a last pass takes more: for
 * an edge, for one within a texture or glass, where it shows less, or for rough glass. */
typedef enum { PASS_SPARSE, PASS_USUAL, PASS_BUSY_EDGE, PASS_EDGE, PASS_FROSTED, PASSES } Pass;

typedef struct Integrator Integrator;

typedef struct {
    _Alignas(64) Integrator *integrator; /* scratch memory, made when it is first needed */
    size_t rays_traced;                  /* since its last task ended */
} ThreadState;

struct Render {
    Job *job;
    const World *world;
    const View *view;
    Film film;
    ThreadState *threads;

    /* The view in the world's space. */
    ProjectiveCamera camera;
    WorldLights lights;
    Float3 to_environment[3];
    Float3 up;
    float floor;

    PixelPattern patterns[PASSES]; /* a pass that the view doesn't make has no samples */
    bool draws_by_chance;          /* something takes numbers from its samples' keys */
    bool keeps_highlights;         /* light above 1 reaches the film */
    OcclusionCache occlusion;
};

/* Draws one of the world's views, and hands its rows to the sink. */
bool render_view(Job *job, const World *world, const View *view, BandSink sink);
