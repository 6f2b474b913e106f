/* Averages probes with their neighbours, and interpolates between them. */
#include "trace/kernel/lens.h"
#include "trace/kernel/probes.h"

/* A probe counts for less the farther it is off a point's tangent plane, and for nothing at this
 * many probe spacings. */
static const float PLANE_TOLERANCE = 2;

/* How much an unlike probe counts when borrowing, and how much the open sky always does. */
static const float BORROWED = 1e-3f, OPEN = 1e-5f;

typedef struct {
    Vec point, normal;
    Lanes per_tolerance;
} Site;

typedef struct {
    Lanes sky, key, weight;
} Mean;

INLINE Site site_at(const Frame *frame, Vec point, Vec normal) {
    Lanes spacing = lens_pixel_at(&frame->lens, point) * (float)frame->probes.spacing;
    return (Site){point, normal, 1 / (PLANE_TOLERANCE * spacing)};
}

/* 1 on the same smooth surface, and 0 across a crease or a step. */
INLINE Lanes likeness(const Site *site, Vec point, Vec normal) {
    Lanes off_plane = absolute(dot(vec_sub(point, site->point), site->normal));
    return saturate(mad(dot(site->normal, normal), splat(3), splat(-1.8f))) *
           saturate(nmad(off_plane, site->per_tolerance, splat(1.3f)));
}

INLINE void mean_add(Mean *mean, Lanes sky, Lanes key, Lanes weight) {
    *mean = (Mean){mad(sky, weight, mean->sky), mad(key, weight, mean->key), mean->weight + weight};
}

INLINE Mean mean_begin(void) {
    return (Mean){splat(OPEN), splat(OPEN), splat(OPEN)};
}

INLINE Vec row_of(const Probes *probes, ProbeField field, size_t index) {
    return (Vec){load(probes->fields[field] + index), load(probes->fields[field + 1] + index),
                 load(probes->fields[field + 2] + index)};
}

INLINE Vec one_of(const Probes *probes, ProbeField field, size_t index) {
    return vec_xyz(probes->fields[field][index], probes->fields[field + 1][index],
                   probes->fields[field + 2][index]);
}

/* A square of PROBE_PATTERN_SIDE holds each pattern once. */
static void smooth_lanes(Frame *frame, ptrdiff_t column, ptrdiff_t row) {
    Probes *probes = &frame->probes;
    size_t own = probe_index(probes, column, row);
    Site site = site_at(frame, row_of(probes, PROBE_X, own), row_of(probes, PROBE_NORMAL_X, own));
    Mean mean = mean_begin();
    for (ptrdiff_t y = row - 1; y <= row + 1; y++) {
        for (ptrdiff_t x = column - 1; x <= column + 1; x++) {
            size_t index = probe_index(probes, x, y);
            mean_add(&mean, load(probes->fields[PROBE_RAW_SKY] + index),
                     load(probes->fields[PROBE_RAW_KEY] + index),
                     likeness(&site, row_of(probes, PROBE_X, index),
                              row_of(probes, PROBE_NORMAL_X, index)));
        }
    }
    store(probes->fields[PROBE_SKY] + own, mean.sky / mean.weight);
    store(probes->fields[PROBE_KEY] + own, mean.key / mean.weight);
}

void smooth_probes(Frame *frame, uint32_t x, uint32_t y, size_t worker) {
    (void)worker;
    for (uint32_t row = y; row < y + TILE_SIDE && row < frame->probes.rows; row++)
        for (uint32_t column = x; column < x + TILE_SIDE; column += LANES)
            smooth_lanes(frame, column, row);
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

Exposure probes_read(const Frame *frame, Vec point, Vec normal, Mask lanes, bool borrow) {
    if (!any(lanes))
        return (Exposure){ONE, ONE};
    const Probes *probes = &frame->probes;
    Lanes x, y;
    lens_project(frame, point, &x, &y);
    Stretch columns = stretch_of(x, probes->spacing, probes->columns, lanes);
    Stretch rows = stretch_of(y, probes->spacing, probes->rows, lanes);
    Site site = site_at(frame, point, normal);
    Mean mean = mean_begin();
    for (ptrdiff_t row = rows.first; row <= rows.last; row++) {
        for (ptrdiff_t column = columns.first; column <= columns.last; column++) {
            size_t index = probe_index(probes, column, row);
            Lanes weight = likeness(&site, one_of(probes, PROBE_X, index),
                                    one_of(probes, PROBE_NORMAL_X, index));
            mean_add(&mean, splat(probes->fields[PROBE_SKY][index]),
                     splat(probes->fields[PROBE_KEY][index]),
                     (weight + (borrow ? BORROWED : 0)) * tent(&columns, column) *
                         tent(&rows, row));
        }
    }
    return (Exposure){pick(lanes, mean.sky / mean.weight, ONE),
                      pick(lanes, mean.key / mean.weight, ONE)};
}

bool probes_are_open(const Probes *probes, uint32_t x, uint32_t y) {
    uint32_t left = x / probes->spacing, top = y / probes->spacing;
    uint32_t right = (x + TILE_SIDE) / probes->spacing + 1,
             bottom = (y + TILE_SIDE) / probes->spacing + 1;
    for (uint32_t row = top ? top - 1 : 0; row <= bottom && row < probes->rows; row++)
        for (uint32_t column = left ? left - 1 : 0; column <= right && column < probes->columns;
             column++)
            if (probes->fields[PROBE_SKY][probe_index(probes, column, row)] < 1)
                return false;
    return true;
}
