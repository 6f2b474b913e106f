/* One view of a world in the making. */
#pragma once

#include "trace/camera.h"
#include "trace/film.h"
#include "trace/lights.h"
#include "trace/occlusion.h"
#include "trace/pixel_pattern.h"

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

    PixelPattern pattern;
    bool draws_by_chance;  /* something takes numbers from its samples' keys */
    bool keeps_highlights; /* light above 1 reaches the film */
    OcclusionCache occlusion;
};

/* Draws one of the world's views, and hands its rows to the sink. */
bool render_view(Job *job, const World *world, const View *view, BandSink sink);
