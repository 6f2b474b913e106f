/* Places the records and traces their rays. The rays of one record share packets: they start at one
 * point, so they share the triangles around it, which are most of the work on a fine mesh. */
#include "trace/kernel/camera.h"
#include "trace/kernel/film.h"
#include "trace/kernel/occlusion.h"

enum { PACKETS_A_RECORD = OCCLUSION_RAYS / LANES, WHOLE_WEIGHT = 1000, GROOVE_PIXELS = 3 };

_Static_assert((int)OCCLUSION_RAYS <= PACKETS, "a packet of records must fit one bundle");

/* A packet of records, and the sums over their rays. A sum's low 16 bits are the weight that was
 * sent, and the others what arrived: whole numbers, so that the number of lanes changes nothing. */
typedef struct {
    Vec origin, geometric_normal, mirrored;
    Frame frame;
    Ints patterns;
    Mask endless; /* the lanes whose cosine rays are */
    Ints sums[VISIBILITIES];
} Records;

INLINE Ray record_ray(const Render *render, const Records *records, size_t lane, size_t first,
                      EnvironmentPart part) {
    const OcclusionPattern *pattern = &render->occlusion.patterns[records->patterns[lane]];
    Frame frame = {vec_of_lane(&records->frame.x, lane), vec_of_lane(&records->frame.y, lane),
                   vec_of_lane(&records->frame.z, lane)};
    Ray ray = {vec_of_lane(&records->origin, lane), vec_of_rows(pattern->bright, first), ENDLESS};
    if (part == PART_BRIGHT) {
        ray.t_max = pick(positive(dot(ray.direction, frame.z)), ENDLESS, NO_RAY);
    } else {
        ray.direction = from_frame(&frame, vec_of_rows(pattern->cosine, first));
        ray.t_max = bits_of(records->endless) >> lane & 1 ? ENDLESS : load(pattern->t_max + first);
    }
    ray.direction = kept_above(ray.direction, vec_of_lane(&records->geometric_normal, lane));
    return ray;
}

INLINE Ints weighed(Lanes weight, Lanes passed) {
    Ints sent = truncated(mad(weight, splat(WHOLE_WEIGHT), splat(0.5f)));
    return sent + truncated(mad(to_floats(sent), passed, splat(0.5f))) * 65536;
}

/* A ray counts for matte surfaces by its cosine, which the dim part's have in their density. For
 * glossy ones it counts by a broad lobe about the mirror's direction, and by its part's light. */
static void add_rays(Integrator *integrator, Records *records, size_t lane, EnvironmentPart part) {
    float share = integrator->render->occlusion.bright_share;
    Ints matte = {0}, glossy = {0};
    for (size_t i = lane * PACKETS_A_RECORD; i < (lane + 1) * PACKETS_A_RECORD; i++) {
        const Ray *ray = &integrator->shadow_rays[i];
        Mask sent = positive(ray->t_max);
        Lanes passed = pick(sent, saturate(luminance(integrator->passed[i])), ZERO);
        Lanes cosine = saturate(dot(ray->direction, vec_of_lane(&records->frame.z, lane)));
        Lanes lobe = saturate(dot(ray->direction, vec_of_lane(&records->mirrored, lane)));
        lobe = lobe * lobe * lobe;
        lobe *= lobe * (part == PART_BRIGHT ? splat(share) : (1 - share) / max(4 * cosine, ONE));
        matte += weighed(pick(sent, part == PART_BRIGHT ? cosine : ONE, ZERO), passed);
        glossy += weighed(pick(sent, lobe, ZERO), passed);
        *integrator->rays_traced += count_lanes(sent);
    }
    records->sums[part == PART_BRIGHT ? VISIBLE_BRIGHT : VISIBLE_DIM][lane] = sum_of_lanes(matte);
    records->sums[VISIBLE_GLOSSY][lane] += sum_of_lanes(glossy);
}

static void trace_part(Integrator *integrator, Records *records, Mask lanes, EnvironmentPart part) {
    const Render *render = integrator->render;
    PacketSet packets = 0;
    FOR_EACH_BIT (lane, bits_of(lanes)) {
        for (size_t i = 0; i < PACKETS_A_RECORD; i++) {
            size_t packet = lane * PACKETS_A_RECORD + i;
            integrator->shadow_rays[packet] = record_ray(render, records, lane, i * LANES, part);
            packets |= (PacketSet)any(positive(integrator->shadow_rays[packet].t_max)) << packet;
        }
    }
    if (packets)
        trace_shadows(render->job, render->world, integrator->shadow_rays, packets,
                      integrator->passed);
    FOR_EACH_BIT (lane, bits_of(lanes))
        add_rays(integrator, records, lane, part);
}

/* Where few rays count, it leans towards a guess. */
INLINE Lanes share_arrived(Ints sums, Lanes guess, float doubt) {
    return mad(guess, splat(doubt * WHOLE_WEIGHT), to_floats(sums >> 16)) /
           (to_floats(sums & 65535) + doubt * WHOLE_WEIGHT);
}

/* Puts the lanes that missed everything on the floor, and returns those that landed. */
static Mask land_on_floor(const Render *render, const Ray *ray, Mask lanes,
                          SurfaceInteraction *si) {
    lanes &= render->view->floor.used ? ALL_LANES : NO_LANES;
    Vec point = floor_under(render, ray, &lanes), up = vec_splat(&render->up);
    si->point = vec_pick(lanes, point, si->point);
    si->geometric_normal = vec_pick(lanes, up, si->geometric_normal);
    si->shading_normal = vec_pick(lanes, up, si->shading_normal);
    /* Starting just below it, rays also meet what lies flat on the floor. */
    si->error_bound = pick(lanes, splat(-1e-4f), si->error_bound);
    return lanes;
}

/* Only near things shade the floor, and shut out ambient light, which stands for bounces. */
static void trace_packet(Integrator *integrator, const Ray *ray, const Hit *hit, Ints column,
                         Ints row) {
    const Render *render = integrator->render;
    const OcclusionCache *cache = &render->occlusion;
    SurfaceInteraction si;
    interaction_at(render->world, ray, hit, &si);
    Mask placed = hit->found | land_on_floor(render, ray, positive(ray->t_max) & ~hit->found, &si);
    Records records = {.origin = interaction_spawn_point(&si, si.geometric_normal),
                       .geometric_normal = si.geometric_normal,
                       .mirrored = reflect(vec_negate(ray->direction), si.shading_normal),
                       .frame = frame_around(si.shading_normal),
                       .patterns = column % 3 + row % 3 * 3 + column / 3 % 3 * 9 + row / 3 % 3 * 27,
                       .endless = render->view->lighting.by_environment ? hit->found : NO_LANES};
    trace_part(integrator, &records, placed, PART_DIM);
    trace_part(integrator, &records, cache->bright_share > 0 ? hit->found : NO_LANES, PART_BRIGHT);
    Lanes dim = share_arrived(records.sums[VISIBLE_DIM], ONE, 0);
    const Lanes fields[] = {si.point.x,
                            si.point.y,
                            si.point.z,
                            si.shading_normal.x,
                            si.shading_normal.y,
                            si.shading_normal.z,
                            dim,
                            share_arrived(records.sums[VISIBLE_BRIGHT], dim, 0.1f),
                            share_arrived(records.sums[VISIBLE_GLOSSY], dim, 0.01f)};
    FOR_EACH_BIT (lane, bits_of(placed))
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            cache->fields[field][record_index(cache, column[lane], row[lane])] =
                fields[field][lane];
}

void occlusion_trace(Render *render, uint32_t x, uint32_t y, size_t worker) {
    static const RayCones cones = {.solids_only = true, .from_camera = true};
    Integrator *integrator = integrator_for(render, worker);
    const OcclusionCache *cache = &render->occlusion;
    for (int32_t first = 0; integrator && first < TILE_AREA; first += BUNDLE_RAYS) {
        Ints columns[PACKETS], rows[PACKETS];
        Ray *rays = integrator->first.rays;
        for (int32_t packet = 0; packet < PACKETS; packet++) {
            Ints number = lane_numbers() + (first + packet * LANES);
            columns[packet] = morton_x(number) + (int32_t)x;
            rows[packet] = morton_y(number) + (int32_t)y;
            Mask inside = less_int(columns[packet], splat_int((int32_t)cache->columns)) &
                          less_int(rows[packet], splat_int((int32_t)cache->rows));
            rays[packet] = camera_ray(
                &render->camera, (to_floats(columns[packet]) + 0.5f) * (float)cache->spacing,
                (to_floats(rows[packet]) + 0.5f) * (float)cache->spacing, inside);
            *integrator->rays_traced += count_lanes(inside);
        }
        trace_closest(render->job, render->world, rays, first_packets(PACKETS), &cones,
                      integrator->hits);
        for (size_t packet = 0; packet < PACKETS; packet++)
            trace_packet(integrator, &rays[packet], &integrator->hits[packet], columns[packet],
                         rows[packet]);
    }
}

/* Letters cut into a part are finer than the cache, so their samples each send one short ray. */
static void shade_grooves(Integrator *integrator, Wavefront *wave, PacketSet packets) {
    const Render *render = integrator->render;
    FOR_EACH_BIT (packet, packets) {
        const SurfaceInteraction *si = &wave->surfaces[packet].si;
        Frame frame = frame_around(si->geometric_normal);
        Lanes t_max = camera_pixel_at(&render->camera, si->point) * GROOVE_PIXELS;
        integrator->shadow_rays[packet] =
            (Ray){interaction_spawn_point(si, frame.z),
                  from_frame(&frame, sample_cosine(sample_2d(wave->paths[packet].key, 0))),
                  pick(wave->visibilities[packet].sunken, t_max, NO_RAY)};
        *integrator->rays_traced += count_lanes(wave->visibilities[packet].sunken);
    }
    trace_shadows(render->job, render->world, integrator->shadow_rays, packets, integrator->passed);
    FOR_EACH_BIT (packet, packets) {
        Visibilities *seen = &wave->visibilities[packet];
        for (int i = 0; i < VISIBILITIES; i++)
            seen->of[i] *= pick(seen->sunken, luminance(integrator->passed[packet]), ONE);
    }
}

void occlusion_look_up(Integrator *integrator, Wavefront *wave, PacketSet packets) {
    PacketSet sunken = 0;
    FOR_EACH_BIT (packet, packets) {
        const Surface *surface = &wave->surfaces[packet];
        const PbrBsdf *bsdf = &surface->bsdf.pbr;
        Mask solid =
            less(splat(0.5f), surface->opacity * (1 - bsdf->transmission * (1 - bsdf->metallic)));
        wave->visibilities[packet] =
            occlusion_at(integrator->render, surface->si.point, surface->si.shading_normal,
                         surface->hit & solid & ~surface->unlit, wave->unbent);
        sunken |= (PacketSet)any(wave->visibilities[packet].sunken) << packet;
    }
    if (sunken && wave->dense)
        shade_grooves(integrator, wave, sunken);
}
