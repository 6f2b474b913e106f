#include "trace/kernel/path_lights.h"

#include "trace/kernel/camera.h"
#include "trace/kernel/environment.h"
#include "trace/kernel/lights.h"
#include "trace/kernel/occlusion.h"

/* A shadow ray that brings less than this is traced only now and then. */
static const float FAINT_LIGHT = 0.004f;

/* A point's highlight on a smoother surface would fall between the samples. */
static const float POINT_ALPHA = 0.02f;

/* Up to the first blur a path sees the environment's own image, sun and all. Up to the second it
 * sees a small copy, smoothly. */
static const float MIRROR_BLUR = 0.003f, GLOSSY_BLUR = 0.03f;

/* The darkest that the floor gets, and how it fades towards the picture's edge. */
static const float FLOOR_ALPHA = 0.75f, FLOOR_FADE = 0.1f;

static const float NO_DENSITY = 1e-12f;

INLINE Lanes power_heuristic(Lanes own, Lanes other) {
    Lanes ratio = min(other / max(own, splat(NO_DENSITY)), splat(1e12f));
    return 1 / mad(ratio, ratio, ONE);
}

INLINE Lanes table_density(const LightTable *table, Rgb radiance) {
    return max(luminance(radiance) - table->threshold, ZERO) * table->scale;
}

/* Of light that a path has found, and that the table has with this density. */
INLINE Lanes path_share(const LightTable *table, const PhotoPath *path, Lanes density) {
    return pick(table->focused ? path_is(path, PATH_REFRACTED) : NO_LANES, ONE,
                power_heuristic(path->pdf, density));
}

/* One field of the points that these numbers choose. */
INLINE Vec table_read(const LightTable *table, Lanes u, size_t field) {
    const uint32_t *words = (const uint32_t *)table->points + field / sizeof *words;
    Ints index = truncated(clamp(u * LIGHT_TABLE_SIZE, 0, LIGHT_TABLE_SIZE - 1)) *
                 (int32_t)(sizeof(LightPoint) / sizeof *words);
    return (Vec){(Lanes)gather(words, index), (Lanes)gather(words + 1, index),
                 (Lanes)gather(words + 2, index)};
}

INLINE void queue_shadow(ShadowQueue *queue, const Ray *ray, Rgb light, Ints sample, Mask lanes) {
    Contribution contribution = {light, sample};
    pack(queue->rays, queue->count, ray, sizeof *ray, lanes);
    pack(queue->contributions, queue->count, &contribution, sizeof contribution, lanes);
    queue->count += count_lanes(lanes);
}

/* By Russian roulette. */
INLINE void queue_if_bright(PathTracer *tracer, size_t queue, const Vertex *vertex, const Ray *ray,
                            Rgb light, Mask lanes) {
    Lanes chance = min(vec_greatest(light) * (tracer->render->view->exposure / FAINT_LIGHT), ONE);
    lanes &= less(low_digits(vertex->choices.y), chance);
    if (any(lanes))
        queue_shadow(&tracer->shadows[queue], ray,
                     without_fireflies(tracer, &vertex->path, vec_scale(light, 1 / chance)),
                     vertex->path.sample, lanes);
}

INLINE Mask faces(const Surface *surface, Vec way) {
    return positive(dot(surface->bsdf.pbr.normal, way)) &
           positive(dot(surface->si.shading_normal, way));
}

/* For light that a table gave with this density by solid angle. */
INLINE void queue_from_table(PathTracer *tracer, size_t queue, const Vertex *vertex, const Ray *ray,
                             Rgb light, Lanes density, Mask lanes) {
    const Bsdf *bsdf = &vertex->surface.bsdf;
    Vec wo = vec_negate(vertex->ray->direction);
    lanes &= faces(&vertex->surface, ray->direction) & less(splat(NO_DENSITY), density);
    if (!any(lanes))
        return;
    Reflectance value = bsdf_evaluate(bsdf, wo, ray->direction);
    Lanes share =
        power_heuristic(density, bsdf_pdf(bsdf, wo, ray->direction)) / (density * (float)M_PI);
    queue_if_bright(tracer, queue, vertex, ray,
                    vec_mul(vec_add(value.diffuse, value.specular), vec_scale(light, share)),
                    lanes);
}

static void sample_environment(PathTracer *tracer, const Vertex *vertex, Mask lanes, Rgb weight) {
    const LightTable *table = &tracer->photo->environment;
    Vec way = table_read(table, vertex->choices.y, offsetof(LightPoint, place));
    Rgb radiance = table_read(table, vertex->choices.y, offsetof(LightPoint, radiance));
    Ray ray = {interaction_shadow_origin(&vertex->surface.si, way), way, ENDLESS};
    queue_from_table(tracer, SHADOWS_ENVIRONMENT, vertex, &ray, vec_mul(weight, radiance),
                     table_density(table, radiance), lanes);
}

/* From a density by area to one by solid angle. */
INLINE Lanes seen_from(Lanes density, Lanes distance, Lanes cosine) {
    return min(density * distance * distance / max(cosine, splat(1e-6f)), splat(1e18f));
}

static void sample_emitters(PathTracer *tracer, const Vertex *vertex, Mask lanes, Rgb weight) {
    const LightTable *table = &tracer->photo->emitters;
    const SurfaceInteraction *si = &vertex->surface.si;
    Vec place = table_read(table, vertex->choices.y, offsetof(LightPoint, place));
    Vec normal = table_read(table, vertex->choices.y, offsetof(LightPoint, normal));
    Rgb radiance = table_read(table, vertex->choices.y, offsetof(LightPoint, radiance));
    Vec origin = interaction_shadow_origin(si, unit(vec_sub(place, si->point)));
    Vec way = unit(vec_sub(place, origin));
    Lanes distance = dot(vec_sub(place, origin), way), cosine = absolute(dot(way, normal));
    Lanes margin = (vec_greatest(vec_abs(place)) + distance) * 0x1p-16f / max(cosine, splat(1e-6f));
    Ray ray = {origin, way, distance - margin};
    queue_from_table(tracer, SHADOWS_EMITTERS, vertex, &ray, vec_mul(weight, radiance),
                     seen_from(table_density(table, radiance), distance, cosine),
                     lanes & positive(ray.t_max));
}

/* A path can meet a lamp that has a disc, and one colour for all lobes. */
INLINE bool is_round(const WorldLight *lamp) {
    return lamp->radius > 0 && lamp->diffuse.r == lamp->specular.r &&
           lamp->diffuse.g == lamp->specular.g && lamp->diffuse.b == lamp->specular.b;
}

INLINE Vec towards(const WorldLight *lamp, Vec point) {
    return lamp->distant ? vec_splat(&lamp->place) : vec_sub(vec_splat(&lamp->place), point);
}

/* Where a line crosses the plane of a lamp's disc, which faces the line's origin. */
typedef struct {
    Mask inside;
    Lanes distance, density;
} DiscCrossing;

INLINE DiscCrossing cross_disc(const WorldLight *lamp, Vec origin, Vec direction) {
    Vec middle = towards(lamp, origin);
    Lanes square = dot(middle, middle), along = dot(middle, direction), distance = square / along;
    Vec off = vec_sub(vec_scale(direction, distance), middle);
    float radius_squared = lamp->radius * lamp->radius;
    return (DiscCrossing){
        positive(along) & less(dot(off, off), splat(radius_squared)), distance,
        seen_from(splat((float)M_1_PI / radius_squared), distance, along / square_root(square))};
}

/* About how much light it brings to a matte surface. */
INLINE Lanes lamp_importance(const WorldLight *lamp, Vec point, Vec normal) {
    Vec middle = towards(lamp, point);
    Lanes distance = length(middle), height = dot(middle, normal) + lamp->radius;
    Lanes importance =
        saturate(height / distance) * color_luminance(color_add(lamp->diffuse, lamp->specular)) / 2;
    if (!lamp->falls_off)
        return importance;
    /* The rim of a disc may shine where its middle doesn't. */
    Lanes falloff = light_falloff(lamp, vec_scale(middle, 1 / distance), distance);
    Lanes fade = lamp->fade_squared > 0 ? lamp->fade_squared / (distance * distance) : ONE;
    return importance * min(max(falloff, fade * (lamp->radius > 0 ? 0.02f : 0)), splat(1e12f));
}

/* Lamps are numbered `first`, and then `stride` apart. */
typedef struct {
    uint32_t first, stride;
} LampGroup;

typedef struct {
    Ints lamp;
    Lanes importance, total;
} LampChoice;

static LampChoice choose_lamp(const WorldLights *lamps, LampGroup group, Vec point, Vec normal,
                              Lanes u) {
    LampChoice choice = {splat_int((int32_t)group.first), ZERO, ZERO};
    for (uint32_t i = group.first; i < lamps->count; i += group.stride) {
        Lanes importance = lamp_importance(&lamps->items[i], point, normal);
        choice.total += importance;
        Lanes chance = importance / max(choice.total, splat(1e-30f));
        Mask taken = less(u, chance);
        u = min(pick(taken, u, u - chance) / pick(taken, chance, 1 - chance), splat(1 - 0x1p-24f));
        choice.lamp = pick_int(taken, splat_int((int32_t)i), choice.lamp);
        choice.importance = pick(taken, importance, choice.importance);
    }
    return choice;
}

/* With lobes no narrower than POINT_ALPHA in these lanes. */
static Reflectance evaluate_widened(PbrBsdf *bsdf, Vec wo, Vec wi, Mask lanes) {
    Ggx alpha = bsdf->alpha;
    Lanes coat = bsdf->clearcoat.roughness, least = pick(lanes, splat(POINT_ALPHA), ZERO);
    bsdf->alpha = (Ggx){max(alpha.x, least), max(alpha.y, least)};
    bsdf->clearcoat.roughness = max(coat, square_root(least));
    Reflectance value = pbr_evaluate(bsdf, wo, wi);
    bsdf->alpha = alpha;
    bsdf->clearcoat.roughness = coat;
    return value;
}

/* A point of each lane's lamp. */
typedef struct {
    Ray ray;
    Rgb diffuse, specular;
    Lanes density; /* 0 unless the lamp is round */
} LampSample;

static LampSample sample_chosen(const PathTracer *tracer, const LampChoice *choice, LampGroup group,
                                const SurfaceInteraction *si, Ints key, Mask lanes) {
    LampSample all = {0};
    while (any(lanes)) {
        uint32_t index;
        Mask alike = next_unique(&lanes, &choice->lamp, &index);
        const WorldLight *lamp = &tracer->render->lights.items[index];
        LightSample own =
            light_sample(lamp, si, key, dimension_of(tracer, DIMENSION_LAMP + group.first));
        all.ray = (Ray){vec_pick(alike, own.ray.origin, all.ray.origin),
                        vec_pick(alike, own.ray.direction, all.ray.direction),
                        pick(alike, own.ray.t_max, all.ray.t_max)};
        all.diffuse =
            vec_pick(alike, vec_scale(rgb_splat(lamp->diffuse), own.falloff), all.diffuse);
        all.specular =
            vec_pick(alike, vec_scale(rgb_splat(lamp->specular), own.falloff), all.specular);
        if (is_round(lamp))
            all.density =
                pick(alike, cross_disc(lamp, si->point, own.ray.direction).density, all.density);
    }
    return all;
}

static void sample_lamps(PathTracer *tracer, Vertex *vertex, LampGroup group, Mask lanes,
                         Rgb weight) {
    Surface *surface = &vertex->surface;
    LampChoice choice = choose_lamp(&tracer->render->lights, group, surface->si.point,
                                    surface->bsdf.pbr.normal, vertex->choices.y);
    lanes &= positive(choice.importance);
    LampSample sample =
        sample_chosen(tracer, &choice, group, &surface->si, vertex->path.key, lanes);
    Vec wo = vec_negate(vertex->ray->direction), wi = sample.ray.direction;
    lanes &= faces(surface, wi);
    if (!any(lanes))
        return;
    Mask round = positive(sample.density);
    Reflectance value = evaluate_widened(&surface->bsdf.pbr, wo, wi, ~round);
    Lanes share = choice.total / choice.importance;
    if (any(round))
        share *=
            pick(round, power_heuristic(sample.density, bsdf_pdf(&surface->bsdf, wo, wi)), ONE);
    Rgb light = vec_mad(value.diffuse, sample.diffuse, vec_mul(value.specular, sample.specular));
    queue_if_bright(tracer, SHADOWS_LAMPS + group.first, vertex, &sample.ray,
                    vec_mul(light, vec_scale(weight, share)), lanes);
}

void sample_lights(PathTracer *tracer, Vertex *vertex, Mask lanes, Rgb weight) {
    const PbrBsdf *bsdf = &vertex->surface.bsdf.pbr;
    Mask rough = lanes & positive(bsdf->roughness + bsdf->albedo.clearcoat +
                                  vec_greatest(vec_add(bsdf->albedo.diffuse, bsdf->albedo.sheen)) +
                                  (bsdf->alpha.x - bsdf->alpha.y));
    if (tracer->photo->environment.points && any(rough))
        sample_environment(tracer, vertex, rough, weight);
    if (tracer->photo->emitters.points && any(rough))
        sample_emitters(tracer, vertex, rough, weight);
    uint32_t groups = tracer->step == 0 ? LAMP_GROUPS : 1;
    for (uint32_t i = 0; i < groups && i < tracer->render->lights.count; i++)
        sample_lamps(tracer, vertex, (LampGroup){i, groups}, lanes, weight);
}

/* One ray goes to the sky or to a lamp, as often as each lights the floor. Its length is left to
 * chance, so that a shadow fades with the distance from what casts it. */
void sample_floor(PathTracer *tracer, const Vertex *vertex, Mask lanes, Rgb light) {
    const Render *render = tracer->render;
    const Photo *photo = tracer->photo;
    Vec up = vec_splat(&render->up);
    /* Starting just below it, rays also meet what lies flat on the floor. */
    SurfaceInteraction si = {floor_under(render, vertex->ray, &lanes), up, up,
                             .error_bound = splat(-1e-4f)};
    Lanes fade = floor_fade(render, si.point, FLOOR_MARGIN, FLOOR_FADE);
    lanes &= positive(fade);
    if (!any(lanes))
        return;
    Point2 u = vertex->choices;
    Ray ray = {interaction_spawn_point(&si, up),
               table_read(&photo->floor, u.y, offsetof(LightPoint, place)), ENDLESS};
    if (render->lights.count) {
        LampGroup all = {0, 1};
        LampChoice choice = choose_lamp(&render->lights, all, si.point, up, u.y);
        Lanes pick_lamp = sample_2d(vertex->path.key, dimension_of(tracer, DIMENSION_DIRECTION)).x;
        Mask lamps =
            lanes & less(pick_lamp * (choice.total + photo->floor_irradiance), choice.total);
        Ray own = sample_chosen(tracer, &choice, all, &si, vertex->path.key, lamps).ray;
        ray.direction = vec_pick(lamps, own.direction, ray.direction);
        ray.t_max = pick(lamps, own.t_max, ray.t_max);
    }
    ray.t_max = min(ray.t_max, mix(splat(0.08f), ONE, u.x * u.x) * photo->floor_reach);
    queue_shadow(&tracer->shadows[SHADOWS_FLOOR], &ray, vec_scale(light, fade * FLOOR_ALPHA),
                 vertex->path.sample, lanes);
}

static void add_contribution(PathTracer *tracer, const Contribution *contribution, Rgb passed,
                             Mask lanes, bool of_floor) {
    if (!of_floor) {
        Rgb light = vec_mul(contribution->light, passed);
        samples_add(tracer, &contribution->sample, lanes & positive(vec_greatest(light)), AOV_NOISY,
                    &light, 3);
        return;
    }
    Lanes shade = 1 - (passed.x + passed.y + passed.z) / 3;
    Rgb lost = vec_scale(contribution->light, -shade);
    Rgba change =
        tracer->render->view->has_backdrop ? (Rgba){.alpha = -lost.x} : (Rgba){lost, ZERO};
    samples_add(tracer, &contribution->sample, lanes & positive(shade), AOV_NOISY, &change, 4);
}

void trace_queued_shadows(PathTracer *tracer) {
    for (size_t kind = 0; kind < SHADOW_QUEUES; kind++) {
        ShadowQueue *queue = &tracer->shadows[kind];
        if (queue->count == 0)
            continue;
        PacketSet packets = first_packets(close_rays(queue->rays, queue->count));
        bool focused = kind == SHADOWS_ENVIRONMENT
                           ? tracer->photo->environment.focused
                           : kind == SHADOWS_EMITTERS && tracer->photo->emitters.focused;
        trace_transmittance(tracer->render->job, tracer->render->world, queue->rays, packets,
                            focused, tracer->passed);
        FOR_EACH_BIT (packet, packets)
            add_contribution(tracer, &queue->contributions[packet], tracer->passed[packet],
                             positive(queue->rays[packet].t_max), kind == SHADOWS_FLOOR);
        tracer->rays_traced += queue->count;
        queue->count = 0;
    }
}

/* The texel that the table's points were drawn from. */
INLINE Rgb environment_texel(const Render *render, Vec direction) {
    MipmapPoint point = environment_point(render, direction, ALL_LANES);
    Ints x = truncated(clamp(point.u * ENVIRONMENT_WIDTH, 0, ENVIRONMENT_WIDTH - 1));
    Ints y =
        truncated(clamp((1 - point.v) * (ENVIRONMENT_WIDTH / 2.f), 0, ENVIRONMENT_WIDTH / 2.f - 1));
    Ints texel = gather(render->world->environment->texels, y * ENVIRONMENT_WIDTH + x);
    return vec_scale(texel_light(texel), splat(render->view->lighting.strength));
}

/* Without an environment, sharp mirrors and glass still show the background. In a scene that has
 * neither that nor ambient light, they show the studio. */
static Rgb unlit_scenery(const Render *render, const Vertex *vertex, Mask lanes) {
    const Scene *scene = render->world->scene;
    Rgb ambient = rgb_splat(render->view->lighting.ambient);
    Lanes sharpness = 1 - smooth_step(vertex->path.blur * 12);
    bool shows_studio =
        render->view->shows_environment || !(scene->has_background || scene->has_ambient);
    if (!any(lanes & positive(sharpness)) || !(shows_studio || scene->has_background))
        return ambient;
    Rgb shown = shows_studio ? environment_seen(render, vertex->ray->direction, lanes)
                             : rgb_splat(render->view->background);
    return vec_mix(ambient, shown, sharpness);
}

Rgb light_from_afar(const PathTracer *tracer, const Vertex *vertex, Mask lanes) {
    const Render *render = tracer->render;
    if (!render->view->lighting.by_environment)
        return unlit_scenery(render, vertex, lanes);
    const LightTable *table = &tracer->photo->environment;
    Vec direction = vertex->ray->direction;
    Mask mirrored = lanes & less(vertex->path.blur, splat(MIRROR_BLUR));
    Mask glossy = lanes & less(vertex->path.blur, splat(GLOSSY_BLUR)) & ~mirrored;
    Rgb light = any(lanes & ~mirrored) ? environment_texel(render, direction) : vec_of(ZERO);
    Lanes share = path_share(table, &vertex->path, table_density(table, light));
    if (any(glossy))
        light = vec_pick(glossy, environment_prefiltered(render, direction, ZERO, glossy), light);
    light = vec_scale(light, share);
    if (any(mirrored))
        light = vec_pick(mirrored, environment_seen(render, direction, mirrored), light);
    return vec_pick(path_is(&vertex->path, PATH_UNBENT), light,
                    vec_add(light, rgb_splat(render->view->lighting.ambient)));
}

Rgb light_from_surface(const PathTracer *tracer, const Vertex *vertex, const Hit *hit) {
    const World *world = tracer->render->world;
    const Surface *surface = &vertex->surface;
    Lanes density =
        table_density(&tracer->photo->emitters, vec_scale(surface->emission, surface->opacity));
    Mask sampled = surface->hit & ~surface->unlit & positive(density);
    for (Mask rest = world->planes.count ? sampled : NO_LANES; any(rest);) {
        uint32_t index;
        Mask alike = next_unique(&rest, &hit->object, &index);
        sampled &= world->objects[index].geometry == GEOMETRY_PLANE ? ~alike : ALL_LANES;
    }
    density = seen_from(density, vertex->path.travelled + vertex->distance,
                        -dot(vertex->ray->direction, surface->si.geometric_normal));
    Lanes share =
        pick(surface->unlit, splat(1 / tracer->render->view->exposure),
             pick(sampled, path_share(&tracer->photo->emitters, &vertex->path, density), ONE));
    return vec_scale(surface->emission, share * surface->opacity);
}

/* Panes and holes don't bend a ray, so it is taken to come straight from where lights were sampled.
 * A lamp's radiance is what makes light_sample's estimate right. */
Rgb light_from_lamps(const PathTracer *tracer, const Vertex *vertex, Mask lanes) {
    const WorldLights *lamps = &tracer->render->lights;
    const PhotoPath *path = &vertex->path;
    Vec direction = vertex->ray->direction;
    Vec origin = vec_along(vertex->ray->origin, direction, -path->travelled);
    Rgb sum = vec_of(ZERO);
    for (size_t i = 0; i < lamps->count; i++) {
        const WorldLight *lamp = &lamps->items[i];
        if (!is_round(lamp))
            continue;
        DiscCrossing disc = cross_disc(lamp, origin, direction);
        Lanes ahead = disc.distance - path->travelled;
        Mask met = lanes & disc.inside &
                   (lamp->distant ? ~vertex->surface.hit
                                  : positive(ahead) & less(ahead * SHADOW_T_MAX, vertex->distance));
        if (tracer->photo->has_sun && i + 1 == lamps->count)
            met &= ~less(path->blur, splat(MIRROR_BLUR));
        if (!any(met))
            continue;
        Lanes share = disc.density * (float)M_PI * power_heuristic(path->pdf, disc.density);
        if (lamp->falls_off)
            share *= light_falloff(lamp, direction, disc.distance);
        sum = vec_pick(met, vec_along(sum, rgb_splat(lamp->diffuse), share), sum);
    }
    return sum;
}

static Ray probe_ray(const EmitterProbe *probes, size_t count) {
    Vec place = vec_of(ZERO), normal = vec_xyz(0, 0, 1);
    for (size_t i = 0; i < count && i < LANES; i++) {
        place = vec_pick(mask_of(1U << i), vec_splat(&probes[i].point.place), place);
        normal = vec_pick(mask_of(1U << i), vec_splat(&probes[i].point.normal), normal);
    }
    Lanes gap = (vec_greatest(vec_abs(place)) + 1) * 0x1p-16f;
    return (Ray){vec_along(place, normal, gap), vec_negate(normal),
                 pick(lanes_below((int32_t)count), 2 * gap, NO_RAY)};
}

void probe_emitters(const Render *render, EmitterProbe *probes, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        Ray ray = probe_ray(probes + first, count - first);
        Hit hit = {0};
        Surface surface;
        trace_closest(render->job, render->world, &ray, 1, NULL, &hit);
        if (!any(hit.found))
            continue;
        surface_at(render->world, &ray, &hit, ZERO, false, &surface);
        Rgb light = vec_scale(surface.emission, surface.opacity);
        FOR_EACH_BIT (lane, bits_of(hit.found)) {
            EmitterProbe *probe = &probes[first + lane];
            if ((uint32_t)hit.object[lane] == probe->object &&
                (probe->primitive == NO_INDEX || (uint32_t)hit.primitive[lane] == probe->primitive))
                probe->point.radiance = (Color){light.x[lane], light.y[lane], light.z[lane]};
        }
    }
}
