/* Whitted's recursion, a bundle at a time:
 *
 *   I  = direct light + Ir + It
 *   Ir = Ks R I(reflected)
 *   It = (1 - Ks) (1 - R) Tf I(refracted)
 *
 * and then I is laid, by its opacity, over what lies behind. Spawned rays are packed into the next
 * level, and their light is unpacked from it, so each sample's sum has one fixed order. */
#include "trace/kernel/shade.h"

#include "trace/kernel/lights.h"
#include "trace/kernel/pack.h"
#include "trace/kernel/studio.h"
#include "trace/kernel/traverse.h"

/* A ray with less weight in its sample, in every channel, is dropped. */
static const float MIN_WEIGHT = 1 / 1024.f;

typedef enum { REFRACTED, REFLECTED, UNBENT } Branch;

/* A ray that a surface sends on, and the share of its light that comes back. */
typedef struct {
    Mask lanes;
    Vec direction;
    Rgb share;
} Bounce;

typedef struct {
    Lanes cosine;           /* N.V */
    Lanes ratio;            /* of the indices of refraction */
    Lanes refracted_square; /* of the refracted ray's cosine; negative if it is trapped */
    Rgb fresnel;            /* Schlick's R */
} Boundary;

INLINE Boundary boundary_at(const Surface *surface, Vec direction) {
    Lanes cosine = -dot(direction, surface->normal), slant = 1 - saturate(cosine);
    Lanes ratio = pick(surface->si.entering, 1 / surface->ni, surface->ni);
    return (Boundary){cosine, ratio, nmad(ratio * ratio, nmad(cosine, cosine, ONE), ONE),
                      vec_mix(surface->ks, vec_of(ONE), slant * slant * slant * slant * slant)};
}

INLINE Bounce reflection(const Surface *surface, Vec direction) {
    Boundary at = boundary_at(surface, direction);
    Mask trapped = surface->glass & negative(at.refracted_square);
    return (Bounce){surface->mirror | trapped, vec_along(direction, surface->normal, 2 * at.cosine),
                    vec_pick(trapped, vec_of(ONE), vec_mul(surface->ks, at.fresnel))};
}

INLINE Bounce refraction(const Surface *surface, Vec direction) {
    Boundary at = boundary_at(surface, direction);
    Rgb white = vec_of(ONE), filter = vec_pick(surface->si.entering, surface->tf, white);
    return (Bounce){
        surface->glass & ~negative(at.refracted_square),
        vec_along(vec_scale(direction, at.ratio), surface->normal,
                  at.ratio * at.cosine - square_root(at.refracted_square)),
        vec_mul(vec_mul(vec_sub(white, surface->ks), vec_sub(white, at.fresnel)), filter)};
}

INLINE Bounce bounce_of(const Surface *surface, Vec direction, Branch branch) {
    if (branch == UNBENT)
        return (Bounce){surface->hit & less(surface->opacity, ONE), direction,
                        vec_of(1 - surface->opacity)};
    Bounce bounce =
        branch == REFLECTED ? reflection(surface, direction) : refraction(surface, direction);
    return (Bounce){bounce.lanes, unit(bounce.direction),
                    vec_scale(bounce.share, surface->opacity)};
}

/* Packs one packet's rays of this branch into the next level. */
INLINE void spawn(Level *level, size_t packet, Branch branch) {
    const Surface *surface = &level->surfaces[packet];
    Bounce bounce = bounce_of(surface, level->rays[packet].direction, branch);
    Path path = level->paths[packet];
    path.weight = vec_mul(path.weight, bounce.share);
    path.allowance -= (float)(branch != UNBENT);
    Mask lanes = bounce.lanes & at_most(splat(MIN_WEIGHT), vec_greatest(path.weight)) &
                 ~negative(path.allowance);
    level->spawned[packet] = lanes;
    if (!any(lanes))
        return;
    level->shares[packet] = bounce.share;
    Level *next = level->next;
    Ray ray = {interaction_spawn_point(&surface->si, bounce.direction), bounce.direction, ENDLESS};
    pack(next->rays, next->ray_count, &ray, sizeof ray, lanes);
    pack(next->paths, next->ray_count, &path, sizeof path, lanes);
    next->ray_count += count_lanes(lanes);
}

/* Lets the backdrop show through by the grey part of a share. Alpha can't tint it, so a glass's
 * colour is painted on, and it keeps a little body. */
INLINE void uncover(Rgba *light, Rgb share, Lanes backdrop, Branch branch) {
    share = vec_pick(positive(backdrop), vec_scale(share, backdrop), vec_of(ZERO));
    Lanes grey = vec_least(share) * (branch == REFRACTED ? 0.92f : 1);
    light->rgb = vec_along(light->rgb, vec_sub(share, vec_of(grey)), splat(0.6f));
    light->alpha -= grey;
}

static void collect(Level *level, PacketSet packets, Branch branch) {
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        Mask lanes = level->spawned[packet];
        if (!any(lanes))
            continue;
        Rgba found, *light = &level->light[packet];
        Path path;
        unpack(level->next->light, count, &found, sizeof found, lanes);
        unpack(level->next->paths, count, &path, sizeof path, lanes);
        count += count_lanes(lanes);
        light->rgb =
            vec_pick(lanes, vec_mad(level->shares[packet], found.rgb, light->rgb), light->rgb);
        if (level->next->uncovered)
            uncover(light, level->shares[packet], pick(lanes, 1 - found.alpha, ZERO), branch);
        level->paths[packet].allowance =
            pick(lanes, path.allowance, level->paths[packet].allowance);
    }
}

/* A page is left unused after a worker's scratch memory. Otherwise the processor prefetches on into
 * another worker's, and the two cores fight over it. */
static void *new_scratch(Job *job, size_t size) {
    return job_calloc(job, 1, size + 4096);
}

static void follow(Shader *shader, Level *level, PacketSet packets, Branch branch) {
    if (!level->next && !(level->next = new_scratch(shader->render->job, sizeof(Level))))
        return;
    Level *next = level->next;
    next->ray_count = 0;
    FOR_EACH_BIT (packet, packets)
        spawn(level, packet, branch);
    if (next->ray_count == 0)
        return;
    Ray *last = &next->rays[next->ray_count / LANES];
    last->t_max = pick(lanes_below(next->ray_count % LANES), last->t_max, NO_RAY);
    next->depth_left = level->depth_left - (branch != UNBENT);
    next->layers = level->layers + (branch == UNBENT);
    next->unbent = level->unbent && branch == UNBENT;
    next->uncovered = level->uncovered &&
                      (branch == UNBENT ||
                       (branch == REFRACTED && shader->render->view->studio.sky_is_background));
    shade(shader, next);
    collect(level, packets, branch);
}

/* What rays see that hit nothing. Those that hit something get an alpha of 1. */
INLINE Rgba beyond(const Render *render, const Level *level, const Ray *ray, Mask missed) {
    const View *view = render->view;
    if (level->uncovered) {
        Lanes shadow = level->unbent && view->studio.floor_shadow
                           ? studio_floor_shadow(render, ray, missed)
                           : ZERO;
        return (Rgba){vec_of(ZERO), pick(missed, shadow, ONE)};
    }
    return (Rgba){view->studio.sky_is_background ? studio_scenery(&view->studio, ray->direction)
                                                 : rgb_splat(view->background),
                  ONE};
}

/* The packets in which some ray hit anything, and anything that sends each kind of ray on. */
typedef struct {
    PacketSet hit, branches[UNBENT + 1];
} Findings;

static Findings find_surfaces(Shader *shader, Level *level) {
    const Render *render = shader->render;
    bool traced = level->depth_left > 0 && level->layers <= MAX_LAYERS;
    if (traced) {
        FOR_EACH_BIT (packet, render->world->flags & SURFACE_NON_OPAQUE ? level_packets(level) : 0)
            shader->cones.widths[packet] = level->paths[packet].width;
        trace_closest(render->job, render->world, level->rays, level_packets(level), &shader->cones,
                      shader->hits);
        *shader->rays_traced += level->ray_count;
    }
    Findings found = {0};
    FOR_EACH_BIT (packet, level_packets(level)) {
        const Ray *ray = &level->rays[packet];
        const Hit *hit = &shader->hits[packet];
        Mask lanes = traced ? hit->found : NO_LANES;
        level->light[packet] = beyond(render, level, ray, positive(ray->t_max) & ~lanes);
        if (!any(lanes))
            continue;
        Surface *surface = &level->surfaces[packet];
        Lanes *width = &level->paths[packet].width;
        *width = mad(hit->distance, splat(shader->cones.spread), *width);
        surface_find(render->world, ray, hit, *width, render->view->bicubic, surface);
        found.hit |= 1U << packet;
        found.branches[REFRACTED] |= (PacketSet)any(surface->glass) << packet;
        found.branches[REFLECTED] |= (PacketSet)any(surface->glass | surface->mirror) << packet;
        found.branches[UNBENT] |= (PacketSet)any(lanes & less(surface->opacity, ONE)) << packet;
    }
    return found;
}

void shade(Shader *shader, Level *level) {
    Findings found = find_surfaces(shader, level);
    if (!found.hit)
        return;
    light_surfaces(shader, level, found.hit);
    FOR_EACH_BIT (packet, found.branches[UNBENT]) {
        const Surface *surface = &level->surfaces[packet];
        level->light[packet].rgb =
            vec_scale(level->light[packet].rgb, pick(surface->hit, surface->opacity, ONE));
    }
    for (Branch branch = shader->render->view->flat ? UNBENT : 0; branch <= UNBENT; branch++)
        if (found.branches[branch] && job_continues(shader->render->job))
            follow(shader, level, found.branches[branch], branch);
    if (level == &shader->first && shader->render->view->studio.lit)
        FOR_EACH_BIT (packet, found.hit)
            studio_soften(&level->light[packet].rgb, &level->surfaces[packet]);
}

Shader *shader_for(Render *render, size_t worker) {
    ThreadState *state = &render->threads[worker];
    if (!state->shader && (state->shader = new_scratch(render->job, sizeof(Shader)))) {
        state->shader->render = render;
        state->shader->rays_traced = &state->rays_traced;
    }
    return job_continues(render->job) ? state->shader : NULL;
}
