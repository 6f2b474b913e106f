#include "trace/kernel/surface.h"

#include "trace/kernel/maps.h"

INLINE void set_constants(Surface *surface, const Material *material, Mask lanes) {
    surface->ka = vec_pick(lanes, rgb_splat(material->phong.ambient), surface->ka);
    surface->kd =
        vec_pick(lanes, rgb_splat(material->unlit ? color_grey(0) : material->color), surface->kd);
    surface->ks = vec_pick(lanes, rgb_splat(material->specular_color), surface->ks);
    surface->ke = vec_pick(lanes, rgb_splat(material->unlit ? material->color : material->emission),
                           surface->ke);
    surface->tf = vec_pick(lanes, rgb_splat(material->phong.transmission), surface->tf);
    surface->ns = pick(lanes, splat(material->phong.exponent), surface->ns);
    surface->ni = pick(lanes, splat(material->ior), surface->ni);
    surface->opacity = pick(lanes, splat(material->opacity), surface->opacity);
}

INLINE void set_traits(Surface *surface, const Material *material, Mask lanes) {
    bool specular = !color_is_black(material->specular_color);
    surface->shiny |= specular && material->phong.highlight ? lanes : NO_LANES;
    surface->mirror |= specular && material->phong.reflects ? lanes : NO_LANES;
    surface->glass |= color_is_black(material->phong.transmission) ? NO_LANES : lanes;
    surface->unlit |= material->unlit ? lanes : NO_LANES;
    surface->probed |= material->opacity > PROBE_CLEAR ? lanes : NO_LANES;
}

static void apply_maps(const World *world, const Material *material, const Lookup *lookup,
                       const Hit *hit, Surface *surface) {
    Mask lanes = lookup->point.lanes;
    Rgb *colors[] = {[TEXTURE_AMBIENT] = &surface->ka, &surface->kd, &surface->ks, &surface->ke};
    for (TextureSlot role = material->phong.ambient_is_color ? TEXTURE_COLOR : TEXTURE_AMBIENT;
         role <= TEXTURE_EMISSION; role++) {
        if (!material_texture(material, role))
            continue;
        Rgb mapped =
            vec_mul(*colors[role], map_color(world, material_texture(material, role), lookup));
        *colors[role] = vec_pick(lanes, mapped, *colors[role]);
    }
    if (material_texture(material, TEXTURE_EXPONENT))
        surface->ns *= pick(lanes, map_exponent(world, material, lookup), ONE);
    if (material_texture(material, TEXTURE_OPACITY))
        surface->opacity *= pick(lanes, map_opacity(world, material, lookup), ONE);
    if (material_texture(material, TEXTURE_BUMP))
        surface->normal = vec_pick(lanes, map_normal(world, material, lookup, hit, &surface->si),
                                   surface->normal);
}

static void apply_paint(const World *world, const Material *material, const Hit *hit, Mask lanes,
                        Surface *surface) {
    while (any(lanes)) {
        uint32_t index;
        Mask alike = next_unique(&lanes, &hit->object, &index);
        const Object *object = &world->objects[index];
        if (!object->mesh || !object->mesh->colors)
            continue;
        Rgb paint = interaction_vertex_color(object, hit, &alike);
        paint =
            vec_mul(material->vertex_colors == VERTEX_COLORS_REPLACE ? vec_of(ONE)
                                                                     : rgb_splat(material->color),
                    world->linear_light ? from_srgb(paint) : paint);
        surface->ka = vec_pick(alike, paint, surface->ka);
        surface->kd = vec_pick(alike, paint, surface->kd);
    }
}

void surface_find(const World *world, const Ray *ray, const Hit *hit, Lanes width, bool bicubic,
                  Surface *surface) {
    Whereabouts where;
    interaction_at(world, ray, hit, &surface->si, &where);
    surface->normal = surface->si.shading_normal;
    surface->hit = hit->found;
    surface->object = hit->object;
    surface->shiny = surface->mirror = surface->glass = surface->unlit = surface->probed = NO_LANES;
    Mask rest = hit->found;
    for (bool first = true; any(rest); first = false) {
        uint32_t index;
        Mask lanes = next_unique(&rest, &where.material, &index);
        const Material *material = &world->scene->materials.items[index];
        /* The first material fills all lanes, so the usual packet of one material blends nothing.
         */
        if (first)
            set_constants(surface, material, ALL_LANES);
        else
            set_constants(surface, material, lanes);
        set_traits(surface, material, lanes);
        if (material->textured) {
            Lookup lookup;
            lookup_prepare(world, hit, &surface->si, &where, lanes, &lookup);
            lookup_widen(&lookup, &surface->si, ray->direction, width);
            lookup.point.bicubic = bicubic;
            apply_maps(world, material, &lookup, hit, surface);
        }
        if (world->painted && material->vertex_colors != VERTEX_COLORS_IGNORE)
            apply_paint(world, material, hit, lanes, surface);
        if (material->phong.ambient_is_color)
            surface->ka = vec_pick(lanes, surface->kd, surface->ka);
    }
}
