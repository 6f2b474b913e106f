/* Averages records with their neighbours, and interpolates between them. */
#include "trace/kernel/camera.h"
#include "trace/kernel/occlusion.h"

/* A record counts for less the farther it is off a point's tangent plane, and for nothing at this
 * many spacings. */
static const float PLANE_TOLERANCE = 2;

/* A greater difference in each visibility between records is a shadow's edge, not noise. */
static const float SHADOW_EDGES[VISIBILITIES] = {0.6f, 0.25f, 0.5f};

static const float FLOOR_SHADOW_ALPHA = 0.6f;
static const float FLOOR_SHADOW_FADE = 0.07f; /* towards the picture's edge, as a share of it */

/* Lanes whose records lie within this many of the first one's are read together. */
enum { NEIGHBOURHOOD = 2 };

typedef struct {
    Vec point, normal;
    Lanes per_tolerance;
} TangentPlane;

INLINE TangentPlane plane_at(const Render *render, Vec point, Vec normal) {
    Lanes spacing = camera_pixel_at(&render->camera, point) * (float)render->occlusion.spacing;
    return (TangentPlane){point, normal, 1 / (PLANE_TOLERANCE * absolute(spacing))};
}

/* 1 on the same smooth surface, and 0 across a crease or a step. */
INLINE Lanes likeness(const TangentPlane *plane, Vec point, Vec normal) {
    Lanes off_plane = absolute(dot(vec_sub(point, plane->point), plane->normal));
    return saturate(mad(dot(plane->normal, normal), splat(3), splat(-1.8f))) *
           saturate(nmad(off_plane, plane->per_tolerance, splat(1.3f)));
}

/* Whether a point lies a shallow step below a record, on a parallel face. */
INLINE Mask is_under(const TangentPlane *plane, Vec point, Vec normal) {
    Lanes height = dot(vec_sub(point, plane->point), plane->normal) * plane->per_tolerance;
    return less(splat(0.9999f), dot(plane->normal, normal)) & less(splat(0.04f), height) &
           less(height, ONE);
}

INLINE Vec row_of(const OcclusionCache *cache, RecordField field, size_t index) {
    return (Vec){load(cache->fields[field] + index), load(cache->fields[field + 1] + index),
                 load(cache->fields[field + 2] + index)};
}

INLINE Vec one_of(const OcclusionCache *cache, RecordField field, size_t index) {
    return vec_xyz(cache->fields[field][index], cache->fields[field + 1][index],
                   cache->fields[field + 2][index]);
}

/* Takes the mean of 3 x 3 records, `step` apart. The sharper, the more it keeps to shadows' edges.
 */
INLINE void smooth_lanes(const Render *render, size_t own, RecordField from, RecordField to,
                         ptrdiff_t step, float sharpness) {
    const OcclusionCache *cache = &render->occlusion;
    TangentPlane plane =
        plane_at(render, row_of(cache, RECORD_POINT, own), row_of(cache, RECORD_NORMAL, own));
    Lanes sums[VISIBILITIES], weights[VISIBILITIES];
    for (int i = 0; i < VISIBILITIES; i++)
        sums[i] = weights[i] = splat(1e-5f);
    for (ptrdiff_t y = -step; y <= step && any(positive(dot(plane.normal, plane.normal)));
         y += step) {
        for (ptrdiff_t x = -step; x <= step; x += step) {
            size_t index = own + (size_t)(y * (ptrdiff_t)cache->stride + x);
            Lanes like = likeness(&plane, row_of(cache, RECORD_POINT, index),
                                  row_of(cache, RECORD_NORMAL, index));
#pragma GCC unroll 3
            for (int i = 0; i < VISIBILITIES; i++) {
                const float *shares = cache->fields[from + i];
                Lanes share = load(shares + index), gap = absolute(share - load(shares + own));
                Lanes weight = like * saturate(2 - gap * (sharpness / SHADOW_EDGES[i]));
                sums[i] = mad(share, weight, sums[i]);
                weights[i] += weight;
            }
        }
    }
    for (int i = 0; i < VISIBILITIES; i++)
        store(cache->fields[to + i] + own, sums[i] / weights[i]);
}

void occlusion_smooth(Render *render, uint32_t x, uint32_t y, size_t worker) {
    (void)worker;
    static const ptrdiff_t steps[OCCLUSION_SMOOTHINGS] = {1, 3, 1};
    static const float sharpnesses[OCCLUSION_SMOOTHINGS] = {0, 2, 6};
    uint32_t round = render->occlusion.smoothings;
    RecordField from = round % 2 ? RECORD_VISIBILITY : RECORD_ROUGH,
                to = round % 2 ? RECORD_ROUGH : RECORD_VISIBILITY;
    for (uint32_t row = y; row < y + TILE_SIDE && row < render->occlusion.rows; row++)
        for (uint32_t column = x; column < x + TILE_SIDE; column += LANES)
            smooth_lanes(render, record_index(&render->occlusion, column, row), from, to,
                         steps[round], sharpnesses[round]);
}

/* A weighted mean of the records around some points. */
typedef struct {
    TangentPlane plane;
    Point2 place; /* in the grid */
    float unlike; /* the weight that even an unlike record has */
    Lanes sums[VISIBILITIES], weight;
    Mask sunken;
} Interpolation;

INLINE Lanes grid_place(Lanes pixel, uint32_t spacing, uint32_t count) {
    return clamp(pixel * (1 / (float)spacing) - 0.5f, 0, (float)count - 1);
}

INLINE Lanes tent(Lanes place, ptrdiff_t record) {
    return max(1 - absolute(place - (float)record), ZERO);
}

/* A record that a lane doesn't need has a weight of 0, so its company changes no lane's sum. */
INLINE void add_records(const OcclusionCache *cache, Interpolation *mean, Mask lanes, int count) {
    Point2 place = mean->place;
    ptrdiff_t left = (ptrdiff_t)least_lane(pick(lanes, place.x, splat(INFINITY)));
    ptrdiff_t top = (ptrdiff_t)least_lane(pick(lanes, place.y, splat(INFINITY)));
    ptrdiff_t right = (ptrdiff_t)greatest_lane(pick(lanes, place.x, ZERO)) + 1;
    ptrdiff_t bottom = (ptrdiff_t)greatest_lane(pick(lanes, place.y, ZERO)) + 1;
    for (ptrdiff_t row = top; row <= bottom; row++) {
        Lanes row_weight = pick(lanes, tent(place.y, row), ZERO);
        for (ptrdiff_t column = left; column <= right; column++) {
            size_t index = record_index(cache, column, row);
            Vec point = one_of(cache, RECORD_POINT, index),
                normal = one_of(cache, RECORD_NORMAL, index);
            Lanes like = likeness(&mean->plane, point, normal),
                  share = tent(place.x, column) * row_weight;
            Lanes weight = (like + mean->unlike) * share;
            mean->sunken |= positive(share) & is_under(&mean->plane, point, normal);
            mean->weight += weight;
#pragma GCC unroll 3
            for (int i = 0; i < count; i++)
                mean->sums[i] =
                    mad(splat(cache->fields[RECORD_VISIBILITY + i][index]), weight, mean->sums[i]);
        }
    }
}

/* Of the first `count` visibilities. The guess always has its own weight. */
INLINE Visibilities interpolate(const Render *render, Vec point, Vec normal, Mask lanes, int count,
                                float unlike, float guess, float guess_weight) {
    const OcclusionCache *cache = &render->occlusion;
    Lanes x, y, start = splat(guess * guess_weight);
    camera_project(&render->camera, point, &x, &y);
    Interpolation mean = {
        plane_at(render, point, normal),
        {grid_place(x, cache->spacing, cache->columns), grid_place(y, cache->spacing, cache->rows)},
        unlike,
        {start, start, start},
        splat(guess_weight),
        NO_LANES};
    for (Mask rest = lanes; any(rest);) {
        int first = first_lane(rest);
        Lanes apart = max(absolute(mean.place.x - mean.place.x[first]),
                          absolute(mean.place.y - mean.place.y[first]));
        Mask near = rest & less(apart, splat(NEIGHBOURHOOD));
        add_records(cache, &mean, near, count);
        rest &= ~near;
    }
    Visibilities seen;
    seen.sunken = mean.sunken;
    for (int i = 0; i < VISIBILITIES; i++)
        seen.of[i] = pick(lanes, mean.sums[i] / mean.weight, ONE);
    return seen;
}

Visibilities occlusion_at(const Render *render, Vec point, Vec normal, Mask lanes, bool directly) {
    return interpolate(render, point, normal, lanes, VISIBILITIES, directly ? 1e-3f : 0,
                       directly ? 1 : 0.75f, directly ? 1e-5f : 0.1f);
}

Lanes floor_shadow(const Render *render, const Ray *ray, Mask lanes) {
    Vec point = floor_under(render, ray, &lanes);
    if (!any(lanes))
        return ZERO;
    Lanes shade =
        1 -
        interpolate(render, point, vec_splat(&render->up), lanes, 1, 0, 1, 1e-5f).of[VISIBLE_DIM];
    Lanes fade = floor_fade(render, point, 1, FLOOR_SHADOW_FADE);
    return pick(lanes, FLOOR_SHADOW_ALPHA * shade * saturate(0.3f + 2 * shade) * fade, ZERO);
}

bool occlusion_is_open(const OcclusionCache *cache, uint32_t x, uint32_t y) {
    uint32_t left = x / cache->spacing, top = y / cache->spacing;
    uint32_t right = (x + TILE_SIDE) / cache->spacing + 1,
             bottom = (y + TILE_SIDE) / cache->spacing + 1;
    for (uint32_t row = top ? top - 1 : 0; row <= bottom && row < cache->rows; row++)
        for (uint32_t column = left ? left - 1 : 0; column <= right && column < cache->columns;
             column++)
            if (cache->fields[RECORD_VISIBILITY + VISIBLE_DIM][record_index(cache, column, row)] <
                1)
                return false;
    return true;
}
