/* The one ray generator and frame loop that both tracers run under. It shades nothing. */
#pragma once

#include "base/pool.h"
#include "trace/kernel/rays.h"

enum { LIGHTS = 2 };

/* Kinds of ray, from the most coherent to the least. A tracer may treat each in its own way. */
typedef enum { RAYS_EYE, RAYS_SHADOW, RAYS_BOUNCED, RAYS_LATE_SHADOW, RAY_KINDS } RayKind;

/* A mesh that fits the unit ball. */
typedef struct {
    Mesh mesh;
    Float3 *face_normals;
} Subject;

typedef struct {
    uint32_t side;  /* of the picture, a multiple of 16 */
    uint32_t depth; /* surfaces along a path */
    bool diffuse;   /* they scatter rays by the cosine, and otherwise mirror them */
} Picture;

typedef struct Tracer Tracer;
struct Tracer {
    /* Each takes the first `packets` of a bundle. Of a hit, only `distance`, `primitive` and
     * `found` are read. `count_lit` returns the number of rays that nothing blocks. */
    void (*find_nearest)(const Tracer *, RayKind, const Ray *, uint32_t packets, Hit *);
    uint32_t (*count_lit)(const Tracer *, RayKind, const Ray *, uint32_t packets);
    Vec3 origin; /* a point p of the subject lies at (p - origin) * scale for this tracer */
    double scale;
    bool flush_denormals;
};

typedef struct {
    _Alignas(64) size_t rays, hits, lit;
    double seconds[RAY_KINDS]; /* inside the tracer, over all threads; in rehearsals only */
} Tally;

extern const Camera CAMERA;
extern const Vec3 LIGHT_PLACES[LIGHTS];

Tally trace_picture(Job *job, const Tracer *tracer, const Subject *subject, Picture picture);

/* Traces a sample of the picture's rows, and times each kind of ray. */
Tally rehearse_picture(Job *job, const Tracer *tracer, const Subject *subject, Picture picture);
