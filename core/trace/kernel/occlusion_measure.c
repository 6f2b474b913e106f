/* Places the probes and traces their rays. The rays of one probe share packets: they start at one
 * point, so they share the triangles around it, which are most of the work on a fine mesh. */
#include "trace/kernel/camera.h"
#include "trace/kernel/film.h"
#include "trace/kernel/occlusion.h"
#include "trace/kernel/traverse.h"

enum { PACKETS_A_PROBE = PROBE_RAYS / LANES, WHOLE = 1 << 12 };

_Static_assert((int)PROBE_RAYS <= PACKETS, "a packet of probes must fit one bundle");

/* Where probes send their rays from, and axes with z along the normal. */
typedef struct {
    Vec origin, geometric_normal, axes[3];
} Launch;

/* The axes are those of Duff and others, "Building an Orthonormal Basis, Revisited" (2017). They
 * flip at a tilt that few faces have, since a flip on a flat wall would show as noise. */
INLINE Launch launch_from(const SurfaceInteraction *si) {
    Vec n = si->shading_normal;
    Lanes sign = flip_by(ONE, n.z + 0.3f), a = -1 / (sign + n.z), b = n.x * n.y * a;
    return (Launch){
        vec_along(si->point, si->geometric_normal, si->error_bound),
        si->geometric_normal,
        {{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n}};
}

/* A ray that would dive under the triangle is mirrored back out. */
INLINE Ray ray_from(const Launch *launch, size_t lane, Vec direction, Lanes t_max) {
    Vec geometric_normal = vec_of_lane(&launch->geometric_normal, lane);
    return (Ray){
        vec_of_lane(&launch->origin, lane),
        vec_along(direction, geometric_normal, -2 * min(dot(direction, geometric_normal), ZERO)),
        t_max};
}

INLINE Ray ray_to_sky(const Launch *launch, size_t lane, const ProbePattern *pattern,
                      size_t first) {
    Vec own = vec_of_rows(pattern->sky, first);
    Vec direction = vec_scale(vec_of_lane(&launch->axes[0], lane), own.x);
    direction = vec_along(direction, vec_of_lane(&launch->axes[1], lane), own.y);
    direction = vec_along(direction, vec_of_lane(&launch->axes[2], lane), own.z);
    return ray_from(launch, lane, direction, load(pattern->t_max + first));
}

INLINE Ray ray_to_key(const Launch *launch, size_t lane, const ProbePattern *pattern,
                      size_t first) {
    Vec direction = vec_of_rows(pattern->key, first);
    Mask above = positive(dot(direction, vec_of_lane(&launch->axes[2], lane)));
    return ray_from(launch, lane, direction, pick(above, ENDLESS, NO_RAY));
}

/* Light is summed in whole numbers, so that the number of lanes doesn't change the sum. */
static float share_passed(Shader *shader, size_t lane) {
    Ints sum = {0};
    uint32_t rays = 0;
    for (size_t packet = lane * PACKETS_A_PROBE; packet < (lane + 1) * PACKETS_A_PROBE; packet++) {
        Mask sent = positive(shader->shadow_rays[packet].t_max);
        Lanes light = saturate(luminance(shader->passed[packet]));
        sum += truncated(pick(sent, mad(light, splat(WHOLE), splat(0.5f)), ZERO));
        rays += count_lanes(sent);
    }
    *shader->rays_traced += rays;
    return rays ? (float)sum_of_lanes(sum) / (float)(rays * WHOLE) : 0;
}

static Lanes measure(Shader *shader, const Launch *launch, Ints patterns, Mask lanes, bool key) {
    const Render *render = shader->render;
    PacketSet packets = 0;
    FOR_EACH_BIT (lane, bits_of(lanes)) {
        const ProbePattern *pattern = &render->cache.patterns[patterns[lane]];
        for (size_t part = 0; part < PACKETS_A_PROBE; part++) {
            size_t packet = lane * PACKETS_A_PROBE + part;
            shader->shadow_rays[packet] = key ? ray_to_key(launch, lane, pattern, part * LANES)
                                              : ray_to_sky(launch, lane, pattern, part * LANES);
            packets |= (PacketSet)any(positive(shader->shadow_rays[packet].t_max)) << packet;
        }
    }
    if (packets)
        trace_shadows(render->job, render->world, shader->shadow_rays, packets, shader->passed);
    Lanes shares = ONE;
    FOR_EACH_BIT (lane, bits_of(lanes))
        shares[lane] = share_passed(shader, lane);
    return shares;
}

/* Puts the lanes that missed everything on the floor, and returns those that landed. */
static Mask land_on_floor(const Render *render, const Ray *ray, Mask lanes,
                          SurfaceInteraction *si) {
    lanes &= render->view->studio.floor_shadow ? ALL_LANES : NO_LANES;
    Vec point = floor_under(&render->cache, ray, &lanes), up = vec_splat(&render->cache.up);
    si->point = vec_pick(lanes, point, si->point);
    si->geometric_normal = vec_pick(lanes, up, si->geometric_normal);
    si->shading_normal = vec_pick(lanes, up, si->shading_normal);
    /* Starting just below it, rays also meet what lies flat on the floor. */
    si->error_bound = pick(lanes, splat(-1e-4f), si->error_bound);
    return lanes;
}

INLINE Ints pattern_at(Ints column, Ints row) {
    return column % 3 + row % 3 * 3 + column / 3 % 3 * 9 + row / 3 % 3 * 27;
}

static void measure_packet(Shader *shader, const Ray *ray, const Hit *hit, Ints column, Ints row) {
    OcclusionCache *cache = &shader->render->cache;
    SurfaceInteraction si;
    Whereabouts where;
    interaction_at(shader->render->world, ray, hit, &si, &where);
    Mask placed =
        hit->found | land_on_floor(shader->render, ray, positive(ray->t_max) & ~hit->found, &si);
    Launch launch = launch_from(&si);
    Mask keyed = shader->render->view->studio.lit ? hit->found : NO_LANES;
    Exposure exposure = {measure(shader, &launch, pattern_at(column, row), placed, false),
                         measure(shader, &launch, pattern_at(column, row), keyed, true)};
    const Lanes fields[] = {si.point.x,          si.point.y,          si.point.z,
                            si.shading_normal.x, si.shading_normal.y, si.shading_normal.z,
                            exposure.sky,        exposure.key};
    FOR_EACH_BIT (lane, bits_of(placed))
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            cache->fields[field][probe_index(cache, column[lane], row[lane])] = fields[field][lane];
}

void measure_probes(Render *render, uint32_t x, uint32_t y, size_t worker) {
    Shader *shader = shader_for(render, worker);
    const OcclusionCache *cache = &render->cache;
    static const RayCones cones = {.clear = PROBE_CLEAR};
    for (int32_t first = 0; shader && first < TILE_AREA; first += BUNDLE_RAYS) {
        Ints columns[PACKETS], rows[PACKETS];
        Ray *rays = shader->first.rays;
        for (int32_t packet = 0; packet < PACKETS; packet++) {
            Ints number = lane_numbers() + (first + packet * LANES);
            columns[packet] = morton_x(number) + (int32_t)x;
            rows[packet] = morton_y(number) + (int32_t)y;
            Mask inside = less_int(columns[packet], splat_int((int32_t)cache->columns)) &
                          less_int(rows[packet], splat_int((int32_t)cache->rows));
            rays[packet] = camera_ray(
                &render->camera, (to_floats(columns[packet]) + 0.5f) * (float)cache->spacing,
                (to_floats(rows[packet]) + 0.5f) * (float)cache->spacing, inside);
            *shader->rays_traced += count_lanes(inside);
        }
        trace_closest(render->job, render->world, rays, first_packets(PACKETS), &cones,
                      shader->hits);
        for (size_t packet = 0; packet < PACKETS; packet++)
            measure_packet(shader, &rays[packet], &shader->hits[packet], columns[packet],
                           rows[packet]);
    }
}
