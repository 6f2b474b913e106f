#include "trace/kernel/wavefront.h"

/* A page is left unused after a thread's scratch memory. Otherwise the processor prefetches on into
 * another thread's, and the two cores fight over it. */
static void *new_scratch(Job *job, size_t size) {
    return job_calloc(job, 1, size + 4096);
}

Integrator *integrator_for(Render *render, size_t worker) {
    ThreadState *state = &render->threads[worker];
    if (!state->integrator && (state->integrator = new_scratch(render->job, sizeof(Integrator)))) {
        state->integrator->render = render;
        state->integrator->rays_traced = &state->rays_traced;
    }
    return job_continues(render->job) ? state->integrator : NULL;
}

void integrator_free(Job *job, Integrator *integrator) {
    for (Wavefront *wave = integrator ? integrator->first.next : NULL, *next; wave; wave = next) {
        next = wave->next;
        job_free(job, wave);
    }
    job_free(job, integrator);
}

/* A ray that a rough surface has scattered stands for a wide cone. */
INLINE Lanes spread_of(const Integrator *integrator, const Wavefront *wave, size_t packet) {
    if (!integrator->render->world->physical)
        return splat(wave->spread);
    Lanes roughness = wave->physical[packet].roughness;
    return mad(roughness * roughness, splat(0.2f), splat(wave->spread));
}

PacketSet wavefront_intersect(Integrator *integrator, Wavefront *wave) {
    const Render *render = integrator->render;
    PacketSet packets = wavefront_packets(wave), found = 0;
    bool traced = wave->depth_left > 0 && wave->layers <= MAX_LAYERS;
    wave->uncovered &= traced;
    if (traced) {
        FOR_EACH_BIT (packet, render->world->flags & SURFACE_NON_OPAQUE ? packets : 0) {
            integrator->cones.widths[packet] = wave->paths[packet].width;
            integrator->cones.spreads[packet] = spread_of(integrator, wave, packet);
        }
        integrator->cones.from_camera = wave->unbent;
        trace_closest(render->job, render->world, wave->rays, packets, &integrator->cones,
                      integrator->hits);
        *integrator->rays_traced += wave->ray_count;
    }
    FOR_EACH_BIT (packet, packets) {
        const Hit *hit = &integrator->hits[packet];
        wave->surfaces[packet].hit = wave->surfaces[packet].unlit = NO_LANES;
        if (!traced || !any(hit->found))
            continue;
        Lanes *width = &wave->paths[packet].width;
        *width = mad(hit->distance, spread_of(integrator, wave, packet), *width);
        surface_at(render->world, &wave->rays[packet], hit, *width, render->view->bicubic,
                   &wave->surfaces[packet]);
        found |= 1U << packet;
    }
    return found;
}

bool wavefront_open_next(Integrator *integrator, Wavefront *wave) {
    Job *job = integrator->render->job;
    if (!wave->next && !(wave->next = new_scratch(job, sizeof(Wavefront))))
        return false;
    wave->next->ray_count = 0;
    return job_continues(job);
}

/* Lets the backdrop show through by the grey part of a share. Alpha can't tint it, so a glass's
 * colour is painted on. */
INLINE void uncover(Rgba *light, Rgb share, Lanes backdrop) {
    share = vec_pick(positive(backdrop), vec_scale(share, backdrop), vec_of(ZERO));
    Lanes grey = vec_least(share);
    light->rgb = vec_along(light->rgb, vec_sub(share, vec_of(grey)), splat(0.75f));
    light->alpha -= grey;
}

static void collect(Wavefront *wave, PacketSet packets) {
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        Mask lanes = wave->spawned[packet];
        if (!any(lanes))
            continue;
        Rgba found, *light = &wave->light[packet];
        Path path;
        unpack(wave->next->light, count, &found, sizeof found, lanes);
        unpack(wave->next->paths, count, &path, sizeof path, lanes);
        count += count_lanes(lanes);
        light->rgb =
            vec_pick(lanes, vec_mad(wave->shares[packet], found.rgb, light->rgb), light->rgb);
        if (wave->next->uncovered)
            uncover(light, wave->shares[packet], pick(lanes, 1 - found.alpha, ZERO));
        wave->paths[packet].allowance = pick(lanes, path.allowance, wave->paths[packet].allowance);
    }
}

void wavefront_follow(Integrator *integrator, Wavefront *wave, PacketSet packets, Branch branch,
                      bool uncovers, Shade *shade) {
    Wavefront *next = wave->next;
    if (next->ray_count == 0)
        return;
    Ray *last = &next->rays[next->ray_count / LANES];
    last->t_max = pick(lanes_below(next->ray_count % LANES), last->t_max, NO_RAY);
    next->depth_left = wave->depth_left - (branch != BRANCH_UNBENT);
    next->layers = wave->layers + (branch == BRANCH_UNBENT);
    next->spread = wave->spread;
    next->unbent = wave->unbent && branch == BRANCH_UNBENT;
    next->uncovered = wave->uncovered && uncovers;
    shade(integrator, next);
    collect(wave, packets);
}
