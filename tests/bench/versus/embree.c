/* Embree's side. For each build quality and picture, every way of passing rays is rehearsed, and
 * each kind of ray then takes the way that was fastest for it. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef EMBREE4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "contest.h"

/* The rows of Embree's ray and hit records, which are laid out alike at every width. */
enum { ORIGIN, NEAR = 3, DIRECTION, TIME = 7, FAR, MASK, ID, FLAGS, PRIMITIVE = 17, GEOMETRY };
enum { ROWS = 24 };

typedef struct {
    int width;
    bool stream, coherent;
} Mode;

typedef struct {
    Tracer tracer;
    RTCScene scene;
    Mode modes[RAY_KINDS];
} Embree;

/* The versions differ in how a query takes its flags, and only version 3 has streams. */
#ifdef EMBREE4

enum { HAS_STREAMS = false };
#define ARGUMENTS(verb, coherent)                                                                  \
    struct RTC##verb##Arguments arguments;                                                         \
    rtcInit##verb##Arguments(&arguments);                                                          \
    arguments.feature_mask = RTC_FEATURE_FLAG_TRIANGLE;                                            \
    arguments.flags = (coherent) ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT
#define LAST(scene, record) scene, (void *)(record), &arguments

#else

enum { HAS_STREAMS = true };
#define ARGUMENTS(verb, coherent)                                                                  \
    struct RTCIntersectContext arguments;                                                          \
    rtcInitIntersectContext(&arguments);                                                           \
    arguments.flags =                                                                              \
        (coherent) ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT
#define LAST(scene, record) scene, &arguments, (void *)(record)

#endif

#define CALL(verb, scene, width, valid, record)                                                    \
    ((width) == 1   ? rtc##verb##1(LAST(scene, record))                                            \
     : (width) == 4 ? rtc##verb##4(valid, LAST(scene, record))                                     \
     : (width) == 8 ? rtc##verb##8(valid, LAST(scene, record))                                     \
                    : rtc##verb##16(valid, LAST(scene, record)))

INLINE void ask(RTCScene scene, int width, bool coherent, const int *valid, float *record,
                bool shadows) {
    if (shadows) {
        ARGUMENTS(Occluded, coherent);
        CALL(Occluded, scene, width, valid, record);
    } else {
        ARGUMENTS(Intersect, coherent);
        CALL(Intersect, scene, width, valid, record);
    }
}

#ifdef EMBREE4
#define ask_stream(...) abort()
#else
INLINE void ask_stream(RTCScene scene, int width, bool coherent, float *records, unsigned count,
                       bool shadows) {
    size_t stride = sizeof(float) * ROWS * width;
    ARGUMENTS(Intersect, coherent);
    if (width == 1 && shadows)
        rtcOccluded1M(LAST(scene, records), count, stride);
    else if (width == 1)
        rtcIntersect1M(LAST(scene, records), count, stride);
    else if (shadows)
        rtcOccludedNM(LAST(scene, records), width, count, stride);
    else
        rtcIntersectNM(LAST(scene, records), width, count, stride);
}
#endif

INLINE void copy_lanes(void *to, const void *from, int width) {
    memcpy(to, from, sizeof(float) * width);
}

INLINE void fill_record(float *record, int width, const Ray *ray, int lane) {
    const Lanes zero = ZERO;
    const Ints ones = splat_int(-1);
    const void *rows[] = {&ray->origin.x,
                          &ray->origin.y,
                          &ray->origin.z,
                          &zero,
                          &ray->direction.x,
                          &ray->direction.y,
                          &ray->direction.z,
                          &zero,
                          &ray->t_max,
                          &ones,
                          &zero,
                          &zero};
#pragma GCC unroll 12
    for (int row = ORIGIN; row <= FLAGS; row++)
        copy_lanes(record + row * width, (const float *)rows[row] + lane, width);
    copy_lanes(record + GEOMETRY * width, &ones, width);
}

INLINE void read_record(const float *record, int width, Hit *hit, int lane) {
    copy_lanes((float *)&hit->distance + lane, record + FAR * width, width);
    copy_lanes((int32_t *)&hit->primitive + lane, record + PRIMITIVE * width, width);
    copy_lanes((int32_t *)&hit->object + lane, record + GEOMETRY * width, width);
}

/* A lane without a ray has a negative reach, which is how a stream marks one too. */
INLINE void query_at(int width, RTCScene scene, Mode mode, const Ray *rays, uint32_t packets,
                     Hit *hits, bool shadows) {
    _Alignas(64) float records[BUNDLE_RAYS * ROWS];
    for (uint32_t i = 0; i < packets; i++) {
        Mask live = positive(rays[i].t_max);
        Ints valid = pick_int(live, splat_int(-1), splat_int(0));
        hits[i].distance = NO_RAY;
        hits[i].object = splat_int(-1);
        for (int lane = 0; lane < LANES; lane += width) {
            float *record = records + (mode.stream ? (i * LANES + lane) * ROWS : 0);
            if (!mode.stream && !(bits_of(live) >> lane & ((1U << width) - 1)))
                continue;
            fill_record(record, width, &rays[i], lane);
            if (mode.stream)
                continue;
            ask(scene, width, mode.coherent, (const int *)&valid + lane, record, shadows);
            read_record(record, width, &hits[i], lane);
        }
    }
    if (!mode.stream)
        return;
    ask_stream(scene, width, mode.coherent, records, packets * LANES / width, shadows);
    for (uint32_t ray = 0; ray < packets * LANES; ray += width)
        read_record(records + ray * ROWS, width, &hits[ray / LANES], (int)(ray % LANES));
}

INLINE void query(const Tracer *tracer, RayKind kind, const Ray *rays, uint32_t packets, Hit *hits,
                  bool shadows) {
    const Embree *embree = (const Embree *)tracer;
    Mode mode = embree->modes[kind];
    if (mode.width == 1)
        query_at(1, embree->scene, mode, rays, packets, hits, shadows);
    else if (mode.width == LANES)
        query_at(LANES, embree->scene, mode, rays, packets, hits, shadows);
    else if (mode.width == 4)
        query_at(4, embree->scene, mode, rays, packets, hits, shadows);
    else if (LANES > 8)
        query_at(8, embree->scene, mode, rays, packets, hits, shadows);
}

static void find_nearest(const Tracer *tracer, RayKind kind, const Ray *rays, uint32_t packets,
                         Hit *hits) {
    query(tracer, kind, rays, packets, hits, false);
    for (uint32_t i = 0; i < packets; i++)
        hits[i].found = equal_int(hits[i].object, splat_int(0));
}

static uint32_t count_lit(const Tracer *tracer, RayKind kind, const Ray *rays, uint32_t packets) {
    Hit hits[PACKETS];
    uint32_t lit = 0;
    query(tracer, kind, rays, packets, hits, true);
    for (uint32_t i = 0; i < packets; i++)
        lit += count_lanes(positive(hits[i].distance));
    return lit;
}

static void choose_modes(const Contest *contest, Embree *embree, Picture picture) {
    static const Mode shapes[] = {{.width = 1},
                                  {.width = 4},
                                  {.width = 8},
                                  {.width = 16},
                                  {.width = 1, .stream = true},
                                  {.width = LANES, .stream = true}};
    double least[RAY_KINDS] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < (contest->runs > 1 ? 2 : 1) * 2 * COUNT_OF(shapes); i++) {
        Mode mode = shapes[i / 2 % COUNT_OF(shapes)];
        mode.coherent = i % 2;
        if (mode.width > LANES || (mode.stream && !HAS_STREAMS))
            continue;
        Embree trial = {embree->tracer, embree->scene, {mode, mode, mode, mode}};
        Tally tally = rehearse_picture(contest->job, &trial.tracer, &contest->subject, picture);
        for (int kind = 0; kind < RAY_KINDS; kind++) {
            if (tally.seconds[kind] < least[kind]) {
                least[kind] = tally.seconds[kind];
                embree->modes[kind] = mode;
            }
        }
    }
}

static RTCScene build(RTCDevice device, const Mesh *mesh, enum RTCBuildQuality quality) {
    RTCScene scene = rtcNewScene(device);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSceneBuildQuality(scene, quality);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->positions, 0, sizeof(Float3), mesh->position_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                               mesh->triangles, 0, sizeof(Corners), mesh->triangle_count);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

static void run_quality(const Contest *contest, RTCDevice device, enum RTCBuildQuality quality) {
    static const char *const qualities[] = {"low", "medium", "high"};
    Embree embree = {.tracer = {find_nearest, count_lit, .scale = 1, .flush_denormals = true}};
    Timer timer = {0};
    do {
        if (embree.scene)
            rtcReleaseScene(embree.scene);
        timer_start(&timer);
        embree.scene = build(device, &contest->subject.mesh, quality);
        timer_stop(&timer);
    } while (timer_wants_run(&timer, contest));
    for (size_t i = 0; i < contest->picture_count; i++) {
        Picture picture = contest->pictures[i];
        choose_modes(contest, &embree, picture);
        char settings[64];
        char *end = stpcpy(settings, qualities[quality]);
        for (int kind = 0; kind < (picture.depth > 1 ? RAY_KINDS : RAYS_BOUNCED); kind++) {
            Mode mode = embree.modes[kind];
            end += sprintf(end, " %d%s%s", mode.width, mode.stream ? "s" : "",
                           mode.coherent ? "c" : "");
        }
        trace_and_report(contest, &embree.tracer, picture, "Embree " RTC_VERSION_STRING, settings,
                         timer.best);
    }
    rtcReleaseScene(embree.scene);
}

static void fail(void *context, enum RTCError code, const char *text) {
    (void)context;
    errx(1, "Embree error %d: %s", code, text);
}

void run_embree(const Contest *contest) {
    char settings[96];
    snprintf(settings, sizeof settings, "threads=%zu,start_threads=1,frequency_level=simd512",
             job_workers(contest->job));
    RTCDevice device = rtcNewDevice(settings);
    if (!device)
        errx(1, "Embree did not start");
    rtcSetDeviceErrorFunction(device, fail, NULL);
    for (int quality = RTC_BUILD_QUALITY_LOW; quality <= RTC_BUILD_QUALITY_HIGH; quality++)
        run_quality(contest, device, quality);
    rtcReleaseDevice(device);
}
