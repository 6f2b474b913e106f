/* Kajiya's path tracing (1986). At each surface a path samples the lights, and goes on in one way:
 * past the surface, through it, or off it.
 *
 * Shadow rays pass thin walls unbent, and a path that goes through keeps the density that it had,
 * which is exact. Solid glass stops the shadow rays of broad light, and leaves that to the paths,
 * so it has true caustics. A small light's would be all grain, so for it solid glass counts as
 * thin. */
#include "trace/kernel/path_tracer.h"

#include "trace/kernel/path_lights.h"

/* A smoother surface is a perfect mirror: a lobe of this width, which no shadow ray falls in. */
static const float MIRROR_ROUGHNESS = 0.055f, MIRROR_ALPHA = 1e-4f;

/* A path plays Russian roulette with the weight that it lacks of this. */
static const float SCATTERED_WEIGHT = 0.4f, SHARP_WEIGHT = 0.04f;

/* Glass mirrors little, but that little shows. A path takes it at least this often at first. */
static const float LEAST_REFLECTION_CHANCE = 0.25f;

/* Up to this blur, a path shows a picture that the denoiser should keep. */
static const float SHARP_BLUR = 0.02f;

enum { MAX_STEPS = 256 + MAX_DEPTH };

INLINE Mask is_sharp(const PhotoPath *path) {
    return less(path->blur, splat(SHARP_BLUR));
}

/* How much of what a camera ray meets is in focus, and so free of noise. */
INLINE Lanes in_focus(const PathTracer *tracer, const Vertex *vertex) {
    const ProjectiveCamera *camera = &tracer->render->camera;
    const Lens *lens = &tracer->photo->lens;
    if (lens->slope == 0)
        return ONE;
    Lanes depth = min(vertex->distance, splat(1e9f)) *
                  dot(vertex->ray->direction, vec_splat(&camera->forward));
    Lanes pixel = mad(depth, splat(camera->pixel_growth), splat(camera->pixel_size));
    return saturate(1.4f - absolute(depth - lens->focal_length) * (2 * lens->slope) / pixel);
}

/* The backdrop stands only behind the subject, so a ray that glass has turned aside sees the
 * surroundings. This is how much of the backdrop a ray would see if it hit nothing. */
INLINE Lanes openness(const PathTracer *tracer, const Vertex *vertex, Mask lanes) {
    lanes &= path_is(&vertex->path, PATH_UNCOVERED);
    if (!any(lanes) || tracer->step == 0)
        return pick(lanes, ONE, ZERO);
    Ints sample = pick_int(lanes, vertex->path.sample, splat_int(0));
    Ints index = sample / LANES * (3 * LANES) + sample % LANES;
    const uint32_t *words = (const uint32_t *)tracer->gazes;
    Vec gaze = {(Lanes)gather(words, index), (Lanes)gather(words + LANES, index),
                (Lanes)gather(words + 2 * LANES, index)};
    Lanes straight = dot(vertex->ray->direction, gaze);
    return pick(lanes, smooth_step(mad(straight, splat(2.5f), splat(-1.4f))), ZERO);
}

/* Lets the backdrop show through by the grey part of a path's weight. Alpha can't tint it, so a
 * glass's colour is painted on. */
INLINE Rgba uncovered(const View *view, Rgb share) {
    Lanes grey = vec_least(share);
    Rgb paint = view->transparent ? vec_of(splat(0.75f)) : rgb_splat(view->background);
    return (Rgba){
        vec_mul(vec_sub(share, vec_of(grey)), vec_scale(paint, splat(1 / view->exposure))), -grey};
}

/* What the rays that hit nothing add to their samples. */
static Rgba escape(PathTracer *tracer, const Vertex *vertex, Mask missed, Lanes open) {
    const View *view = tracer->render->view;
    Rgb weight = vertex->path.weight;
    Rgba found = {0};
    Mask scenic = missed & (view->has_backdrop ? less(open, ONE) : ALL_LANES);
    if (any(scenic))
        found.rgb =
            vec_pick(scenic, vec_mul(weight, light_from_afar(tracer, vertex, scenic)), found.rgb);
    Mask behind = missed & positive(open);
    if (!any(behind))
        return found;
    Rgb on_floor = vec_scale(found.rgb, open);
    if (view->has_backdrop) {
        Rgba backdrop = uncovered(view, vec_pick(behind, vec_scale(weight, open), vec_of(ZERO)));
        found = (Rgba){vec_along(backdrop.rgb, found.rgb, 1 - open), backdrop.alpha};
        on_floor = vec_of(-backdrop.alpha);
    }
    if (view->floor.used)
        sample_floor(tracer, vertex, behind, on_floor);
    return found;
}

/* The light that the rays themselves find. Lamps show neither to the camera nor on the backdrop. */
static Rgba gather_light(PathTracer *tracer, const Vertex *vertex, const Hit *hit, Mask live) {
    const Surface *surface = &vertex->surface;
    Mask missed = live & ~surface->hit;
    Lanes open = openness(tracer, vertex, tracer->render->lights.count ? live : missed);
    Rgba found = any(missed) ? escape(tracer, vertex, missed, open) : (Rgba){0};
    Mask glowing = surface->hit & positive(vec_greatest(surface->emission));
    if (any(glowing))
        found.rgb =
            vec_pick(glowing, vec_mul(vertex->path.weight, light_from_surface(tracer, vertex, hit)),
                     found.rgb);
    if (tracer->step > 0 && tracer->render->lights.count)
        found.rgb = vec_mad(vec_scale(vertex->path.weight, 1 - open),
                            light_from_lamps(tracer, vertex, live), found.rgb);
    return found;
}

INLINE Lanes polished(Lanes roughness, Lanes least) {
    return max(pick(less(roughness, splat(MIRROR_ROUGHNESS)), ZERO, roughness), least);
}

/* For the denoiser's sake, a path that has been scattered finds mirrors rough, which softens their
 * caustics (Kaplanyan and Dachsbacher 2013). */
static void prepare_bsdf(const PathTracer *tracer, Vertex *vertex) {
    Surface *surface = &vertex->surface;
    PbrBsdf *bsdf = &surface->bsdf.pbr;
    Lanes least = ZERO;
    if (tracer->render->view->photo.denoised)
        least = pick(positive(bsdf->transmission) | is_sharp(&vertex->path), ZERO,
                     square_root(vertex->path.blur) * 0.4f);
    bsdf->roughness = polished(bsdf->roughness, least);
    if (bsdf->layers & LAYER_CLEARCOAT)
        bsdf->clearcoat.roughness = polished(bsdf->clearcoat.roughness, least);
    medium_set_eta(tracer->render->world, &vertex->path.media, surface);
    pbr_prepare(bsdf, vec_negate(vertex->ray->direction), MIRROR_ALPHA);
}

/* Only the first step's rays are all the camera's, and pass the backs of faces by themselves. */
static void open_back_faces(const PathTracer *tracer, Vertex *vertex) {
    Surface *surface = &vertex->surface;
    Mask rest = surface->hit & ~surface->si.entering & path_is(&vertex->path, PATH_UNBENT);
    while (any(rest)) {
        uint32_t index;
        Mask alike = next_unique(&rest, &surface->si.material, &index);
        if (tracer->render->world->scene->materials.items[index].single_sided)
            surface->opacity = pick(alike, ZERO, surface->opacity);
    }
}

static void find_surface(const PathTracer *tracer, Vertex *vertex, const Hit *hit) {
    const Render *render = tracer->render;
    Surface *surface = &vertex->surface;
    PhotoPath *path = &vertex->path;
    Lanes spread = mad(path->blur, splat(0.02f), splat(tracer->spread));
    path->width = mad(hit->distance, spread, path->width);
    surface_at(render->world, vertex->ray, hit, path->width,
               render->view->bicubic && tracer->step == 0, surface);
    if (tracer->step > 0 && render->world->flags & SURFACE_SINGLE_SIDED)
        open_back_faces(tracer, vertex);
    path->weight = vec_mul(
        path->weight, medium_transmittance(render->world, &path->media, hit->distance, hit->found));
    prepare_bsdf(tracer, vertex);
}

INLINE Rgb reflected_albedo(const PbrBsdf *bsdf) {
    return vec_add(vec_add(pbr_matte_albedo(bsdf), bsdf->albedo.specular),
                   vec_of(bsdf->albedo.clearcoat));
}

/* At the first step. What is brighter than white is dimmed, as the studio's samples are. */
static void begin_samples(const PathTracer *tracer, const Vertex *vertex, Rgba found, Mask live,
                          Samples *samples) {
    const Surface *surface = &vertex->surface;
    const View *view = tracer->render->view;
    Lanes focused = in_focus(tracer, vertex), covered = pick(live, 1 + found.alpha, ZERO);
    Lanes dimming = 1 / clamp(vec_greatest(found.rgb) * view->exposure, 1, 1e6f);
    Lanes glow = pick(surface->unlit, ONE, dimming);
    Rgba modulation = {vec_of(covered), ONE};
    if (any(surface->hit)) {
        const PbrBsdf *bsdf = &surface->bsdf.pbr;
        Rgb albedo = vec_add(reflected_albedo(bsdf), bsdf->albedo.transmitted);
        modulation.rgb =
            vec_pick(surface->hit, vec_mix(vec_of(ONE), albedo, surface->opacity), modulation.rgb);
        Mask solid = equal(surface->opacity, ONE) & ~positive(bsdf->transmission);
        modulation.alpha = pick(surface->hit & solid, ZERO, ONE);
    }
    /* Through a lens the albedo is noisy too, and is divided out only to keep a sharp texture. */
    Lanes divided = tracer->photo->lens.slope == 0 ? ONE
                    : any(surface->hit) ? pick(surface->hit & surface->textured, focused, ZERO)
                                        : ZERO;
    Lanes outlined = tracer->photo->lens.slope == 0 ? ONE : ZERO; /* coverage is free of noise */
    Lanes unfocused = 1 - focused, whole = pick(live, ONE, ZERO);
    *samples = (Samples){{
        .noisy = {vec_scale(found.rgb, unfocused), covered * (1 - outlined)},
        .clean = {vec_scale(found.rgb, glow * focused), covered * outlined},
        .modulation = {vec_mix(vec_of(whole), modulation.rgb, divided * whole),
                       mix(ONE, modulation.alpha, outlined) * whole},
        .dimming = pick(positive(covered), glow, ZERO),
        .lit = pick(surface->unlit, ZERO, covered),
    }};
}

/* A mirror or clear glass leaves the guides to what it shows. */
static void record_guides(PathTracer *tracer, Vertex *vertex) {
    const Surface *surface = &vertex->surface;
    const PbrBsdf *bsdf = &surface->bsdf.pbr;
    Mask lanes = surface->hit & path_is(&vertex->path, PATH_GUIDING);
    if (!any(lanes))
        return;
    Mask mirror = less(bsdf->alpha.y, splat(SHARP_BLUR)) &
                  less(vec_greatest(pbr_matte_albedo(bsdf)), splat(0.02f)) & ~surface->unlit;
    Rgb albedo = vec_pick(surface->unlit, surface->emission, reflected_albedo(bsdf));
    Vec guides[] = {bsdf->normal, vec_min(albedo, vec_of(ONE))};
    lanes &= ~mirror;
    samples_add(tracer, &vertex->path.sample, lanes, AOV_GUIDES, guides, GUIDES);
    vertex->path.state &= pick_int(lanes, splat_int(~PATH_GUIDING), splat_int(~0));
}

INLINE Lanes transmission_chance(const Vertex *vertex) {
    const PbrBsdf *bsdf = &vertex->surface.bsdf.pbr;
    /* Facets of rough glass let light out where the surface as a whole traps it. */
    Lanes through = max(vec_greatest(bsdf->albedo.transmitted),
                        pick(less(bsdf->eta, ONE), bsdf->transmission * bsdf->roughness, ZERO));
    Lanes back = vec_greatest(reflected_albedo(bsdf));
    Lanes chance = through / max(through + back, splat(1e-20f));
    Mask shows = ~path_is(&vertex->path, PATH_REFRACTED | PATH_INDIRECT) &
                 less(splat(0.005f), back) & (bsdf->volume | path_is(&vertex->path, PATH_UNBENT));
    return pick(shows, min(chance, splat(1 - LEAST_REFLECTION_CHANCE)), chance);
}

/* Off the surface. A mirror on glass leaves the density as it is, as the glass itself does. */
INLINE BsdfSample reflect_path(const Vertex *vertex, Lanes choice, Point2 u, PhotoPath *next) {
    const Surface *surface = &vertex->surface;
    const PbrBsdf *bsdf = &surface->bsdf.pbr;
    BsdfSample sample =
        bsdf_sample(&surface->bsdf, vec_negate(vertex->ray->direction), SIDE_REFLECTION, choice, u);
    sample.direction = kept_above(sample.direction, surface->si.geometric_normal);
    Lanes blur = min(1 / square_root(sample.pdf * (float)(4 * M_PI)), ONE);
    Mask glassy =
        positive(bsdf->transmission) & less(blur, splat(SHARP_BLUR)) & ~positive(bsdf->roughness);
    next->pdf = pick(glassy, next->pdf, sample.pdf);
    next->travelled = pick(glassy, next->travelled, ZERO);
    next->state = pick_int(less(splat(0.1f), min(next->blur, blur)), next->state | PATH_INDIRECT,
                           next->state);
    next->blur = max(next->blur, blur);
    next->state = pick_int(glassy, next->state | PATH_REFRACTED, next->state & ~PATH_REFRACTED) &
                  ~PATH_UNCOVERED;
    return sample;
}

/* Changes these lanes of a reflection to a way through the surface. */
static void transmit_path(const Vertex *vertex, Mask lanes, Point2 u, BsdfSample *sample,
                          PhotoPath *next) {
    const Surface *surface = &vertex->surface;
    const PhotoPath *path = &vertex->path;
    BsdfSample own =
        bsdf_sample(&surface->bsdf, vec_negate(vertex->ray->direction), SIDE_TRANSMISSION, ZERO, u);
    Vec direction = kept_above(own.direction, vec_negate(surface->si.geometric_normal));
    sample->lanes = (sample->lanes & ~lanes) | (own.lanes & lanes);
    sample->direction = vec_pick(lanes, direction, sample->direction);
    sample->weight = vec_pick(lanes, own.weight, sample->weight);
    MediumStack beyond = medium_beyond(&path->media, surface);
    for (size_t i = 0; i < COUNT_OF(beyond.materials); i++)
        next->media.materials[i] = pick_int(lanes, beyond.materials[i], next->media.materials[i]);
    next->pdf = pick(lanes, path->pdf, next->pdf);
    next->travelled = pick(lanes, path->travelled, next->travelled);
    next->blur = pick(lanes, max(path->blur, surface->bsdf.pbr.alpha.y / 2), next->blur);
    Ints state = pick_int(surface->bsdf.pbr.volume, path->state | PATH_REFRACTED, path->state);
    next->state = pick_int(lanes, state, next->state);
}

INLINE void queue_paths(PathQueue *queue, const Vertex *vertex, Vec direction,
                        const PhotoPath *path, Mask lanes) {
    Ray ray = {interaction_spawn_point(&vertex->surface.si, direction), direction, ENDLESS};
    pack(queue->rays, queue->count, &ray, sizeof ray, lanes);
    pack(queue->paths, queue->count, path, sizeof *path, lanes);
    queue->count += count_lanes(lanes);
}

/* One number makes all the choices: what is left of it after each is spread over 0 to 1 again. */
static void scatter(const PathTracer *tracer, Vertex *vertex, Mask lanes, PathQueue *queue) {
    const Surface *surface = &vertex->surface;
    Lanes choice = vertex->choices.x;
    vertex->path.travelled += vertex->distance;
    Mask past = surface->hit & at_most(surface->opacity, choice);
    if (any(past))
        queue_paths(queue, vertex, vertex->ray->direction, &vertex->path, past);
    lanes &= ~past;
    if (!any(lanes))
        return;
    choice /= surface->opacity;
    Lanes through =
        any(positive(surface->bsdf.pbr.transmission)) ? transmission_chance(vertex) : ZERO;
    Mask transmitted = lanes & less(choice, through);
    Point2 u = sample_2d(vertex->path.key, dimension_of(tracer, DIMENSION_DIRECTION));
    PhotoPath next = vertex->path;
    BsdfSample sample = {0};
    if (any(lanes & ~transmitted))
        sample = reflect_path(vertex, (choice - through) / (1 - through), u, &next);
    if (any(transmitted))
        transmit_path(vertex, transmitted, u, &sample, &next);
    next.weight =
        vec_mul(next.weight, vec_scale(sample.weight, 1 / pick(transmitted, through, 1 - through)));
    next.state = (next.state - 1) & ~PATH_UNBENT;

    Mask spared = is_sharp(&vertex->path) | (positive(through) & ~path_is(&next, PATH_INDIRECT));
    Lanes needed = pick(spared, splat(SHARP_WEIGHT), splat(SCATTERED_WEIGHT));
    Lanes survival = saturate(vec_greatest(next.weight) / needed);
    next.weight = vec_scale(next.weight, 1 / survival);
    lanes &= sample.lanes & less(low_digits(vertex->choices.x), survival);
    queue_paths(queue, vertex, sample.direction, &next, lanes);
}

static void advance_packet(PathTracer *tracer, const PathQueue *from, size_t packet, const Hit *hit,
                           PathQueue *to) {
    Vertex vertex;
    Surface *surface = &vertex.surface;
    vertex.ray = &from->rays[packet];
    vertex.path = from->paths[packet];
    vertex.distance = pick(hit->found, hit->distance, ENDLESS);
    surface->hit = surface->unlit = NO_LANES;
    surface->emission = vec_of(ZERO);
    Mask live = positive(vertex.ray->t_max);
    if (any(hit->found) || tracer->render->view->floor.used)
        vertex.choices = sample_2d(vertex.path.key, dimension_of(tracer, DIMENSION_CHOICES));
    if (any(hit->found))
        find_surface(tracer, &vertex, hit);

    Rgba found = gather_light(tracer, &vertex, hit, live);
    if (tracer->step == 0) {
        begin_samples(tracer, &vertex, found, live, &tracer->samples[packet]);
    } else {
        found.rgb = without_fireflies(tracer, &vertex.path, found.rgb);
        samples_add(tracer, &vertex.path.sample,
                    positive(vec_greatest(found.rgb)) | negative(found.alpha), AOV_NOISY, &found,
                    4);
    }
    if (!any(hit->found))
        return;
    record_guides(tracer, &vertex);
    Mask lit = surface->hit & ~surface->unlit & path_is(&vertex.path, PATH_DEPTH);
    sample_lights(tracer, &vertex, lit, vec_scale(vertex.path.weight, surface->opacity));
    scatter(tracer, &vertex, lit, to);
}

static void advance_bundle(PathTracer *tracer, const PathQueue *from, size_t first, uint32_t count,
                           PathQueue *to) {
    const Render *render = tracer->render;
    for (size_t i = 0; render->world->flags & SURFACE_NON_OPAQUE && i < count; i++) {
        tracer->cones.widths[i] = from->paths[first + i].width;
        tracer->cones.spreads[i] = splat(tracer->spread);
    }
    tracer->cones.from_camera = tracer->step == 0;
    trace_closest(render->job, render->world, from->rays + first, first_packets(count),
                  &tracer->cones, tracer->hits);
    for (size_t i = 0; i < count; i++)
        advance_packet(tracer, from, first + i, &tracer->hits[i], to);
    trace_queued_shadows(tracer);
}

void trace_paths(PathTracer *tracer) {
    for (tracer->step = 0; tracer->step < MAX_STEPS; tracer->step++) {
        PathQueue *from = &tracer->queues[tracer->step % 2],
                  *to = &tracer->queues[~tracer->step % 2];
        if (from->count == 0 || !job_continues(tracer->render->job))
            break;
        uint32_t packets = close_rays(from->rays, from->count);
        to->count = 0;
        for (uint32_t first = 0; first < packets; first += PACKETS)
            advance_bundle(tracer, from, first,
                           packets - first < PACKETS ? packets - first : PACKETS, to);
        tracer->rays_traced += from->count;
    }
}
