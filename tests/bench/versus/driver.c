#include "driver.h"

#include "trace/kernel/film.h"
#include "trace/kernel/sampling.h"

enum { TILE = 16, MAX_WORKERS = 256, REHEARSAL_STRIDE = 7 };

const Camera CAMERA = {.eye = {{0, 0, 3}}, .gaze = {{0, 0, -1}}, .up = {{0, 1, 0}}, .fov = 34};
const Vec3 LIGHT_PLACES[LIGHTS] = {{{-3, 4, 4}}, {{4, 1, 2}}};
static const float LIFT = 1e-4f; /* of a ray's start off its surface */

typedef struct {
    const Tracer *tracer;
    const Subject *subject;
    Picture picture;
    bool rehearsal;
    Float3 eye, lights[LIGHTS];
    Tally tallies[MAX_WORKERS];
} Run;

/* A bundle's hits, closed up so that later packets are full. */
typedef struct {
    _Alignas(64) float points[3][BUNDLE_RAYS + LANES];
    float normals[3][BUNDLE_RAYS + LANES], directions[3][BUNDLE_RAYS + LANES];
    int32_t keys[BUNDLE_RAYS + LANES]; /* of their pixels, so both tracers draw the same numbers */
    uint32_t count;
} HitPoints;

INLINE void put(float columns[3][BUNDLE_RAYS + LANES], uint32_t at, Vec v, Ints from) {
    store(columns[0] + at, permute(v.x, from));
    store(columns[1] + at, permute(v.y, from));
    store(columns[2] + at, permute(v.z, from));
}

INLINE Vec get(const float columns[3][BUNDLE_RAYS + LANES], uint32_t at) {
    return (Vec){load(columns[0] + at), load(columns[1] + at), load(columns[2] + at)};
}

INLINE uint32_t packets_for(uint32_t rays) {
    return (rays + LANES - 1) / LANES;
}

INLINE double stopwatch(const Run *run) {
    return run->rehearsal ? clock_seconds() : 0;
}

static void aim(const Run *run, uint32_t left, uint32_t top, uint32_t first, Ray *rays) {
    float half = (float)run->picture.side / 2, step = (float)tan(radians(CAMERA.fov / 2)) / half;
    for (uint32_t i = 0; i < PACKETS; i++) {
        Ints n = lane_numbers() + (int32_t)(first + i * LANES);
        Vec direction = {(to_floats(morton_x(n)) + ((float)left + 0.5f - half)) * step,
                         (to_floats(morton_y(n)) + ((float)top + 0.5f - half)) * -step, -ONE};
        rays[i] = (Ray){vec_splat(&run->eye), unit(direction), ENDLESS};
    }
}

static void find_points(const Run *run, const Ray *rays, const Hit *hits, uint32_t packets,
                        HitPoints *points) {
    const uint32_t *normals = (const uint32_t *)run->subject->face_normals;
    points->count = 0;
    for (uint32_t i = 0; i < packets; i++) {
        if (!any(hits[i].found))
            continue;
        Ints at = pick_int(hits[i].found, hits[i].primitive * 3, splat_int(0));
        Vec normal = {(Lanes)gather(normals, at), (Lanes)gather(normals + 1, at),
                      (Lanes)gather(normals + 2, at)};
        normal = vec_flip_by(normal, -dot(normal, rays[i].direction));
        Vec point = vec_along(rays[i].origin, rays[i].direction, hits[i].distance);
        point = vec_along(point, normal, splat(LIFT * (float)run->tracer->scale));
        Ints from = set_lanes(hits[i].found);
        put(points->points, points->count, point, from);
        put(points->normals, points->count, normal, from);
        put(points->directions, points->count, rays[i].direction, from);
        store(points->keys + points->count, permute(load(points->keys + i * LANES), from));
        points->count += count_lanes(hits[i].found);
    }
    put(points->points, points->count, vec_of(ZERO), lane_numbers());
    put(points->normals, points->count, vec_of(ZERO), lane_numbers());
    put(points->directions, points->count, vec_of(ONE), lane_numbers());
}

static void light_points(const Run *run, const HitPoints *points, const Float3 *light, RayKind kind,
                         Tally *tally) {
    Ray rays[PACKETS];
    uint32_t count = 0;
    for (uint32_t at = 0; at < points->count; at += LANES) {
        Vec point = get(points->points, at), way = vec_sub(vec_splat(light), point);
        Lanes distance = length(way);
        Mask faces = positive(dot(way, get(points->normals, at)));
        rays[count] = (Ray){point, vec_scale(way, 1 / distance), pick(faces, distance, NO_RAY)};
        count += any(faces);
        tally->rays += count_lanes(faces);
    }
    tally->seconds[kind] -= stopwatch(run);
    tally->lit += count ? run->tracer->count_lit(run->tracer, kind, rays, count) : 0;
    tally->seconds[kind] += stopwatch(run);
}

/* A point of the unit sphere that rests on the surface lies in a direction of cosine density. */
INLINE Vec scattered(Vec normal, Ints keys, uint32_t level) {
    Words bits = hash_words(hash_words((Words)keys) + level);
    Lanes turn = to_floats((Ints)(bits & 0xffff)) * 0x1p-16f;
    Lanes height = to_floats((Ints)(bits >> 16)) * 0x1p-15f - 1;
    return unit(vec_along(normal, on_sphere(turn, height), splat(0.999f)));
}

static void bounce(const Run *run, const HitPoints *points, uint32_t level, Ray *rays) {
    for (uint32_t at = 0; at < points->count; at += LANES) {
        Vec normal = get(points->normals, at), direction = get(points->directions, at);
        direction = run->picture.diffuse
                        ? scattered(normal, (Ints)load(points->keys + at), level)
                        : vec_along(direction, normal, -2 * dot(direction, normal));
        rays[at / LANES] = (Ray){get(points->points, at), direction,
                                 pick(lanes_below((int32_t)(points->count - at)), ENDLESS, NO_RAY)};
    }
}

static void follow(const Run *run, Ray *rays, uint32_t first_key, Tally *tally) {
    Hit hits[PACKETS];
    HitPoints points;
    points.count = BUNDLE_RAYS;
    for (uint32_t at = 0; at < BUNDLE_RAYS; at += LANES)
        store(points.keys + at, (Lanes)(lane_numbers() + (int32_t)(first_key + at)));
    for (uint32_t level = 0; level < run->picture.depth && points.count; level++) {
        RayKind kind = level ? RAYS_BOUNCED : RAYS_EYE;
        if (level)
            bounce(run, &points, level, rays);
        tally->rays += points.count;
        tally->seconds[kind] -= stopwatch(run);
        run->tracer->find_nearest(run->tracer, kind, rays, packets_for(points.count), hits);
        tally->seconds[kind] += stopwatch(run);
        find_points(run, rays, hits, packets_for(points.count), &points);
        tally->hits += points.count;
        for (int i = 0; i < LIGHTS; i++)
            light_points(run, &points, &run->lights[i], level ? RAYS_LATE_SHADOW : RAYS_SHADOW,
                         tally);
    }
}

static void set_flush_to_zero(bool on) {
#ifdef __SSE2__
    const unsigned modes = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
    _mm_setcsr(on ? _mm_getcsr() | modes : _mm_getcsr() & ~modes);
#else
    (void)on;
#endif
}

static void trace_row(void *context, size_t row, size_t worker) {
    Run *run = context;
    Ray rays[PACKETS];
    if (run->rehearsal && row % REHEARSAL_STRIDE != REHEARSAL_STRIDE / 2)
        return;
    set_flush_to_zero(run->tracer->flush_denormals);
    for (uint32_t left = 0; left < run->picture.side; left += TILE) {
        for (uint32_t first = 0; first < TILE * TILE; first += BUNDLE_RAYS) {
            aim(run, left, (uint32_t)row * TILE, first, rays);
            uint32_t first_key = ((uint32_t)row * run->picture.side + left) * TILE + first;
            follow(run, rays, first_key, &run->tallies[worker]);
        }
    }
    set_flush_to_zero(false);
}

static Float3 placed(const Tracer *tracer, Vec3 point) {
    return float3(vec3_scale(vec3_sub(point, tracer->origin), tracer->scale));
}

static Tally run_rows(Job *job, Run *run) {
    Tally sum = {0};
    run->eye = placed(run->tracer, CAMERA.eye);
    for (int i = 0; i < LIGHTS; i++)
        run->lights[i] = placed(run->tracer, LIGHT_PLACES[i]);
    if (job_workers(job) > MAX_WORKERS)
        job_fail(job, FAULT_LIMIT, NOWHERE, "run on at most %d CPUs", MAX_WORKERS);
    if (!job_parallel(job, run->picture.side / TILE, trace_row, run))
        return sum;
    for (const Tally *part = run->tallies; part < run->tallies + job_workers(job); part++) {
        sum.rays += part->rays;
        sum.hits += part->hits;
        sum.lit += part->lit;
        for (int kind = 0; kind < RAY_KINDS; kind++)
            sum.seconds[kind] += part->seconds[kind];
    }
    return sum;
}

Tally trace_picture(Job *job, const Tracer *tracer, const Subject *subject, Picture picture) {
    return run_rows(job, &(Run){.tracer = tracer, .subject = subject, .picture = picture});
}

Tally rehearse_picture(Job *job, const Tracer *tracer, const Subject *subject, Picture picture) {
    return run_rows(
        job, &(Run){.tracer = tracer, .subject = subject, .picture = picture, .rehearsal = true});
}
