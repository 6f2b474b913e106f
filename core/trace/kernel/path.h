/* What the path tracer's parts share. A task's paths take each step together, and those that go on
 * are packed, so that packets stay full. A path adds to its own sample, always in the same order.
 */
#pragma once

#include "trace/kernel/color.h"
#include "trace/kernel/medium.h"
#include "trace/kernel/pack.h"
#include "trace/kernel/traverse.h"
#include "trace/photo.h"

enum {
    PATH_PACKETS = PATHS_A_TASK / LANES,
    /* Where the camera's rays land, up to this many lamps get a shadow ray each. */
    LAMP_GROUPS = 4,
};

/* Of sample_2d. Those of a step start at its number times DIMENSIONS_A_STEP. */
enum {
    DIMENSION_PIXEL,
    DIMENSION_LENS,
    DIMENSION_CHOICES, /* of a lobe, and of a light */
    DIMENSION_DIRECTION,
    DIMENSION_LAMP, /* one for each group */
    DIMENSIONS_A_STEP = DIMENSION_LAMP + LAMP_GROUPS,
};

/* They lie above the number of surfaces that may still scatter a path. */
enum {
    PATH_DEPTH = 255,
    PATH_UNBENT = 256,     /* it is still the camera's ray */
    PATH_UNCOVERED = 512,  /* it has never been reflected, so the backdrop may show along it */
    PATH_GUIDING = 1024,   /* its sample has no guides yet */
    PATH_REFRACTED = 2048, /* glass has turned it since lights were last sampled */
    PATH_INDIRECT = 4096,  /* two rough surfaces have scattered it */
};

typedef struct {
    Rgb weight;
    /* Where lights were last sampled: the density of the direction that the path took there, and
     * how far back that is. Before then the density is endless. */
    Lanes pdf, travelled;
    Lanes blur; /* the width of the widest lobe that has scattered it: 0 is a mirror, 1 matte */
    Lanes width;
    Ints key, sample, state;
    MediumStack media;
} PhotoPath;

/* Paths fill the lanes from the first on. The spare packet is room for packing them. */
typedef struct {
    Ray rays[PATH_PACKETS + 1];
    PhotoPath paths[PATH_PACKETS + 1];
    uint32_t count;
} PathQueue;

/* What a shadow ray adds to a sample if nothing is in its way. */
typedef struct {
    Rgb light;
    Ints sample;
} Contribution;

/* The shadow rays of one bundle of paths, to one kind of light. */
typedef struct {
    Ray rays[PACKETS + 1];
    Contribution contributions[PACKETS + 1];
    uint32_t count;
} ShadowQueue;

enum {
    SHADOWS_FLOOR, /* its contributions are to alpha, or dim the scenery */
    SHADOWS_ENVIRONMENT,
    SHADOWS_EMITTERS,
    SHADOWS_LAMPS,
    SHADOW_QUEUES = SHADOWS_LAMPS + LAMP_GROUPS,
};

typedef union {
    struct {
        Rgba noisy, clean, modulation;
        Vec normal;
        Rgb albedo;
        Lanes dimming, lit;
    };
    Lanes of[AOV_COUNT];
} Samples;

struct PathTracer {
    PathQueue queues[2];
    Samples samples[PATH_PACKETS];
    Vec gazes[PATH_PACKETS]; /* the direction of each sample's camera ray */
    ShadowQueue shadows[SHADOW_QUEUES];
    Hit hits[PACKETS];
    Rgb passed[PACKETS];
    RayCones cones;
    const Photo *photo;
    const Render *render;
    uint32_t step;
    float spread; /* how much a camera ray widens with each unit of distance */
    size_t rays_traced;
};

/* A packet of paths, at the ends of their rays. */
typedef struct {
    const Ray *ray;
    PhotoPath path;
    Lanes distance; /* endless where they hit nothing */
    Point2 choices;
    Surface surface;
} Vertex;

INLINE Mask path_is(const PhotoPath *path, int32_t flag) {
    return ~equal_int(path->state & flag, splat_int(0));
}

INLINE uint32_t dimension_of(const PathTracer *tracer, uint32_t dimension) {
    return tracer->step * DIMENSIONS_A_STEP + dimension;
}

/* The low digits of a sample's number, which Owen's scrambling leaves to chance. */
INLINE Lanes low_digits(Lanes u) {
    return u * 4096 - to_floats(truncated(u * 4096));
}

/* Adds to `count` AOVs of the samples, from `first` on. */
INLINE void samples_add(PathTracer *tracer, const Ints *samples, Mask lanes, Aov first,
                        const void *values, size_t count) {
    FOR_EACH_BIT (lane, bits_of(lanes)) {
        uint32_t sample = (uint32_t)(*samples)[lane];
        float *to = (float *)&tracer->samples[sample / LANES].of[first] + sample % LANES;
#pragma GCC unroll 6
        for (size_t i = 0; i < count; i++)
            to[i * LANES] += ((const float *)values)[i * LANES + lane];
    }
}

/* Marks the lanes past the last ray, and returns how many packets have any. */
INLINE uint32_t close_rays(Ray *rays, uint32_t count) {
    Ray *last = &rays[count / LANES];
    last->t_max = pick(lanes_below((int32_t)(count % LANES)), last->t_max, NO_RAY);
    return (count + LANES - 1) / LANES;
}
