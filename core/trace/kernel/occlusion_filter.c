/* Averages probes with their neighbours, and interpolates between them. */
#include "trace/kernel/camera.h"
#include "trace/kernel/occlusion.h"

/* A probe counts for less the farther it is off a point's tangent plane, and for nothing at this
 * many probe spacings. */
static const float PLANE_TOLERANCE = 2;

/* How much an unlike probe counts when borrowing, and how much the open sky always does. */
static const float BORROWED = 1e-3f, OPEN = 1e-5f;

/* A greater difference in light between probes is a shadow's edge, not noise. */
static const float SHADOW_EDGE = 0.2f;

typedef struct {
    Vec point, normal;
    Lanes per_tolerance;
} Site;

typedef struct {
    Lanes sum, weight;
} Mean;

INLINE Site site_at(const Render *render, Vec point, Vec normal) {
    Lanes spacing = camera_pixel_at(&render->camera, point) * (float)render->cache.spacing;
    return (Site){point, normal, 1 / (PLANE_TOLERANCE * spacing)};
}

/* 1 on the same smooth surface, and 0 across a crease or a step. */
INLINE Lanes likeness(const Site *site, Vec point, Vec normal) {
    Lanes off_plane = absolute(dot(vec_sub(point, site->point), site->normal));
    return saturate(mad(dot(site->normal, normal), splat(3), splat(-1.8f))) *
           saturate(nmad(off_plane, site->per_tolerance, splat(1.3f)));
}

INLINE Mean mean_begin(void) {
    return (Mean){splat(OPEN), splat(OPEN)};
}

INLINE void mean_add(Mean *mean, Lanes share, Lanes weight) {
    *mean = (Mean){mad(share, weight, mean->sum), mean->weight + weight};
}

INLINE Lanes mean_of(Mean mean) {
    return mean.sum / mean.weight;
}

INLINE Vec row_of(const OcclusionCache *cache, ProbeField field, size_t index) {
    return (Vec){load(cache->fields[field] + index), load(cache->fields[field + 1] + index),
                 load(cache->fields[field + 2] + index)};
}

INLINE Vec one_of(const OcclusionCache *cache, ProbeField field, size_t index) {
    return vec_xyz(cache->fields[field][index], cache->fields[field + 1][index],
                   cache->fields[field + 2][index]);
}

/* Takes the mean of 3 x 3 probes, `step` apart. A neighbour whose key light differs by `edge` or
 * more is across a shadow's edge, and is left out. The sky's shadows are three times as soft. */
INLINE void smooth_lanes(Render *render, size_t own, ProbeField from, ProbeField to, ptrdiff_t step,
                         float edge) {
    OcclusionCache *cache = &render->cache;
    Site site = site_at(render, row_of(cache, PROBE_X, own), row_of(cache, PROBE_NORMAL_X, own));
    Mean means[2] = {mean_begin(), mean_begin()};
    for (ptrdiff_t y = -step; y <= step; y += step) {
        for (ptrdiff_t x = -step; x <= step; x += step) {
            size_t index = own + (size_t)(y * (ptrdiff_t)cache->stride + x);
            Lanes like = likeness(&site, row_of(cache, PROBE_X, index),
                                  row_of(cache, PROBE_NORMAL_X, index));
#pragma GCC unroll 2
            for (int light = 0; light < 2; light++) {
                const float *shares = cache->fields[from + light];
                Lanes share = load(shares + index), gap = absolute(share - load(shares + own));
                mean_add(&means[light], share,
                         like * saturate(2 - gap * (2 / (light ? edge : 3 * edge))));
            }
        }
    }
    for (int light = 0; light < 2; light++)
        store(cache->fields[to + light] + own, mean_of(means[light]));
}

INLINE void smooth_tile(Render *render, uint32_t x, uint32_t y, ProbeField from, ProbeField to,
                        ptrdiff_t step, float edge) {
    for (uint32_t row = y; row < y + TILE_SIDE && row < render->cache.rows; row++)
        for (uint32_t column = x; column < x + TILE_SIDE; column += LANES)
            smooth_lanes(render, probe_index(&render->cache, column, row), from, to, step, edge);
}

void smooth_probes(Render *render, uint32_t x, uint32_t y, size_t worker) {
    (void)worker;
    smooth_tile(render, x, y, PROBE_SKY, PROBE_DRAFT_SKY, 1, INFINITY);
}

void polish_probes(Render *render, uint32_t x, uint32_t y, size_t worker) {
    (void)worker;
    smooth_tile(render, x, y, PROBE_DRAFT_SKY, PROBE_SKY, 3, SHADOW_EDGE);
}

/* Places along one axis of the grid, and the probes that any of the lanes needs. */
typedef struct {
    Lanes place;
    ptrdiff_t first, last;
} Stretch;

INLINE Stretch stretch_of(Lanes pixel, uint32_t spacing, uint32_t count, Mask lanes) {
    Lanes place = clamp(pixel / (float)spacing - 0.5f, 0, (float)count - 1);
    return (Stretch){place, (ptrdiff_t)least_lane(pick(lanes, place, splat(INFINITY))),
                     (ptrdiff_t)greatest_lane(pick(lanes, place, ZERO)) + 1};
}

INLINE Lanes tent(const Stretch *stretch, ptrdiff_t probe) {
    return max(1 - absolute(stretch->place - (float)probe), ZERO);
}

Exposure probes_read(const Render *render, Vec point, Vec normal, Mask lanes, bool borrow) {
    if (!any(lanes))
        return (Exposure){ONE, ONE};
    const OcclusionCache *cache = &render->cache;
    Lanes x, y;
    camera_project(&render->camera, point, &x, &y);
    Stretch columns = stretch_of(x, cache->spacing, cache->columns, lanes);
    Stretch rows = stretch_of(y, cache->spacing, cache->rows, lanes);
    Site site = site_at(render, point, normal);
    Mean sky = mean_begin(), key = mean_begin();
    for (ptrdiff_t row = rows.first; row <= rows.last; row++) {
        for (ptrdiff_t column = columns.first; column <= columns.last; column++) {
            size_t index = probe_index(cache, column, row);
            Lanes weight = likeness(&site, one_of(cache, PROBE_X, index),
                                    one_of(cache, PROBE_NORMAL_X, index));
            weight = (weight + (borrow ? BORROWED : 0)) * tent(&columns, column) * tent(&rows, row);
            mean_add(&sky, splat(cache->fields[PROBE_SKY][index]), weight);
            mean_add(&key, splat(cache->fields[PROBE_KEY][index]), weight);
        }
    }
    return (Exposure){pick(lanes, mean_of(sky), ONE), pick(lanes, mean_of(key), ONE)};
}

bool probes_are_open(const OcclusionCache *cache, uint32_t x, uint32_t y) {
    uint32_t left = x / cache->spacing, top = y / cache->spacing;
    uint32_t right = (x + TILE_SIDE) / cache->spacing + 1,
             bottom = (y + TILE_SIDE) / cache->spacing + 1;
    for (uint32_t row = top ? top - 1 : 0; row <= bottom && row < cache->rows; row++)
        for (uint32_t column = left ? left - 1 : 0; column <= right && column < cache->columns;
             column++)
            if (cache->fields[PROBE_SKY][probe_index(cache, column, row)] < 1)
                return false;
    return true;
}
