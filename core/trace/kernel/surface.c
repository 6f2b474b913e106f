#include "trace/kernel/surface.h"

#include "trace/kernel/maps.h"

INLINE void set_constants(Surface *surface, const Material *material, Mask lanes) {
    surface->ka = vec_pick(lanes, rgb_splat(material->ka), surface->ka);
    surface->kd = vec_pick(lanes, rgb_splat(material->kd), surface->kd);
    surface->ks = vec_pick(lanes, rgb_splat(material->ks), surface->ks);
    surface->ke = vec_pick(lanes, rgb_splat(material->ke), surface->ke);
    surface->tf = vec_pick(lanes, rgb_splat(material->tf), surface->tf);
    surface->ns = pick(lanes, splat(material->ns), surface->ns);
    surface->ni = pick(lanes, splat(material->ni), surface->ni);
    surface->opacity = pick(lanes, splat(material->opacity), surface->opacity);
}

INLINE void set_traits(Surface *surface, const Material *material, Mask lanes) {
    bool specular = !color_is_black(material->ks);
    surface->shiny |= specular && material->highlight ? lanes : NO_LANES;
    surface->mirror |= specular && material->reflects ? lanes : NO_LANES;
    surface->glass |= color_is_black(material->tf) ? NO_LANES : lanes;
    surface->unlit |= material->unlit ? lanes : NO_LANES;
    surface->probed |= material->opacity > PROBE_CLEAR ? lanes : NO_LANES;
}

INLINE bool has_maps(const Material *material) {
    bool used = false;
#pragma GCC unroll 8
    for (MapRole role = 0; role < MAP_COUNT; role++)
        used |= material->maps[role].used;
    return used;
}

static void apply_maps(const World *world, const Material *material, const Lookup *lookup,
                       const Hit *hit, Surface *surface) {
    Mask lanes = lookup->point.lanes;
    Rgb *colors[] = {[MAP_KA] = &surface->ka, &surface->kd, &surface->ks, &surface->ke};
    for (MapRole role = material->ambient_on_kd ? MAP_KD : MAP_KA; role <= MAP_KE; role++) {
        if (!material->maps[role].used)
            continue;
        Rgb mapped = vec_mul(*colors[role], map_color(world, &material->maps[role], lookup));
        *colors[role] = vec_pick(lanes, mapped, *colors[role]);
    }
    if (material->maps[MAP_NS].used)
        surface->ns *= pick(lanes, map_exponent(world, material, lookup), ONE);
    if (material->maps[MAP_OPACITY].used)
        surface->opacity *= pick(lanes, map_opacity(world, material, lookup), ONE);
    if (material->maps[MAP_RELIEF].used)
        surface->normal = vec_pick(lanes, map_normal(world, material, lookup, hit, &surface->spot),
                                   surface->normal);
}

static void apply_paint(const World *world, const Material *material, const Hit *hit, Mask lanes,
                        Surface *surface) {
    while (any(lanes)) {
        uint32_t index;
        Mask alike = take_alike(&lanes, &hit->object, &index);
        const Object *object = &world->objects[index];
        if (!object->mesh || !object->mesh->colors)
            continue;
        Rgb paint = spot_paint(object, hit, &alike);
        paint = vec_mul(rgb_splat(material->paint), world->linear_light ? from_srgb(paint) : paint);
        surface->ka = vec_pick(alike, paint, surface->ka);
        surface->kd = vec_pick(alike, paint, surface->kd);
    }
}

void surface_find(const World *world, const Ray *ray, const Hit *hit, Lanes width, bool bicubic,
                  Surface *surface) {
    Whereabouts where;
    spot_find(world, ray, hit, &surface->spot, &where);
    surface->normal = surface->spot.smooth;
    surface->hit = hit->found;
    surface->object = hit->object;
    surface->shiny = surface->mirror = surface->glass = surface->unlit = surface->probed = NO_LANES;
    Mask rest = hit->found;
    for (bool first = true; any(rest); first = false) {
        uint32_t index;
        Mask lanes = take_alike(&rest, &where.material, &index);
        const Material *material = &world->scene->materials.items[index];
        /* The first material fills all lanes, so the usual packet of one material blends nothing.
         */
        if (first)
            set_constants(surface, material, ALL_LANES);
        else
            set_constants(surface, material, lanes);
        set_traits(surface, material, lanes);
        if (has_maps(material)) {
            Lookup lookup;
            lookup_prepare(world, hit, &surface->spot, &where, lanes, &lookup);
            lookup_widen(&lookup, &surface->spot, ray->direction, width);
            lookup.point.bicubic = bicubic;
            apply_maps(world, material, &lookup, hit, surface);
        }
        if (world->painted && !material->maps[MAP_KD].used && !material->unlit)
            apply_paint(world, material, hit, lanes, surface);
        if (material->ambient_on_kd)
            surface->ka = vec_pick(lanes, surface->kd, surface->ka);
    }
}
