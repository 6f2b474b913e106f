#include "trace/kernel/maps.h"

/* The height of white in a height map, as a share of the map's width. */
static const float RELIEF_HEIGHT = 0.01f;

void lookup_prepare(const World *world, const Hit *hit, const SurfaceInteraction *si,
                    const Whereabouts *where, Mask lanes, Lookup *lookup) {
    UvDerivatives mapping = {0};
    Mask on_mesh = NO_LANES, endless = NO_LANES, round = NO_LANES;
    for (Mask rest = lanes; any(rest);) {
        uint32_t index;
        Mask alike = next_unique(&rest, &hit->object, &index);
        const Object *object = &world->objects[index];
        mapping =
            uv_pick(alike, interaction_uv_derivatives(object, hit, si, where, alike), mapping);
        if (object->mesh)
            on_mesh |= alike;
        else if (object->geometry == GEOMETRY_PLANE)
            endless |= alike;
        else if (object->geometry >= GEOMETRY_SPHERE && object->geometry <= GEOMETRY_CYLINDER)
            round |= alike;
    }
    *lookup = (Lookup){.point = {.u = mapping.u,
                                 .v = mapping.v,
                                 .lanes = lanes,
                                 .repeat_u = on_mesh | endless | round,
                                 .repeat_v = on_mesh | endless},
                       .u_gradient = mapping.u_gradient,
                       .v_gradient = mapping.v_gradient,
                       .on_mesh = on_mesh};
}

/* How fast a coordinate changes as the ray moves sideways. */
INLINE Lanes rate_across(Vec gradient, Vec geometric_normal, Vec direction) {
    return length(vec_along(gradient, geometric_normal,
                            -dot(gradient, direction) / dot(geometric_normal, direction)));
}

void lookup_widen(Lookup *lookup, const SurfaceInteraction *si, Vec direction, Lanes width) {
    lookup->point.u_blur =
        max(width * rate_across(lookup->u_gradient, si->geometric_normal, direction), ZERO);
    lookup->point.v_blur =
        max(width * rate_across(lookup->v_gradient, si->geometric_normal, direction), ZERO);
}

INLINE TexturePoint point_on(const Texture *map, const Lookup *lookup) {
    TexturePoint point = lookup->point;
    point.u = mad(point.u, splat(map->transform[0][0]), splat(map->transform[0][2]));
    point.v = mad(point.v, splat(map->transform[1][1]), splat(map->transform[1][2]));
    point.u_blur *= fabsf(map->transform[0][0]);
    point.v_blur *= fabsf(map->transform[1][1]);
    if (map->wrap[0] != WRAP_BY_SHAPE)
        point.repeat_u = point.repeat_v = map->wrap[0] == WRAP_REPEAT ? ALL_LANES : NO_LANES;
    return point;
}

INLINE Rgb stored_color(const World *world, const Texture *map, const Lookup *lookup) {
    TexturePoint point = point_on(map, lookup);
    return texture_read(&world->mipmaps[map->image], &point).rgb;
}

Rgb map_color(const World *world, const Texture *map, const Lookup *lookup) {
    Rgb color = stored_color(world, map, lookup);
    return world->linear_light ? from_srgb(color) : color;
}

Lanes map_exponent(const World *world, const Material *material, const Lookup *lookup) {
    return stored_color(world, material_texture(material, TEXTURE_EXPONENT), lookup).x;
}

Lanes map_opacity(const World *world, const Material *material, const Lookup *lookup) {
    const Texture *map = material_texture(material, TEXTURE_OPACITY);
    const Mipmap *mipmap = &world->mipmaps[map->image];
    TexturePoint point = point_on(map, lookup);
    point.bicubic = false;
    Rgba texel = texture_read(mipmap, &point);
    /* Weights that sum to a hair under 1 must not make solid parts see-through. */
    return saturate((mipmap->cut_out ? texel.alpha : luminance(texel.rgb)) * (1 + 0x1p-18f));
}

/* The slope along u or v, by a central difference one texel or one sample wide. */
static Lanes height_slope(const Mipmap *mipmap, TexturePoint point, bool along_v) {
    Lanes *place = along_v ? &point.v : &point.u, middle = *place;
    float texel = 1 / (float)(along_v ? mipmap->levels[0].height : mipmap->levels[0].width);
    Lanes step = max(mipmap->level_count == 1 ? ZERO
                     : along_v                ? point.v_blur
                                              : point.u_blur,
                     splat(texel));
    *place = middle + step / 2;
    Lanes after = luminance(texture_read(mipmap, &point).rgb);
    *place = middle - step / 2;
    return (after - luminance(texture_read(mipmap, &point).rgb)) / step * RELIEF_HEIGHT;
}

/* Along +u, +v and the normal; or for an object-space map, along the shape's own axes. */
static Vec relief_direction(const World *world, const Material *material, const Lookup *lookup) {
    const Texture *map = material_texture(material, TEXTURE_BUMP);
    if (material->bump_kind != BUMP_HEIGHTS)
        return vec_sub(stored_color(world, map, lookup), vec_of(splat(0.5f)));
    const Mipmap *mipmap = &world->mipmaps[map->image];
    TexturePoint point = point_on(map, lookup);
    return (Vec){-height_slope(mipmap, point, false), -height_slope(mipmap, point, true), ONE};
}

INLINE Vec tangent(Vec gradient, Vec normal, float scale) {
    return vec_flip_by(unit(vec_along(gradient, normal, -dot(gradient, normal))), splat(scale));
}

static Vec from_own_space(const World *world, const Hit *hit, Mask lanes, Vec own) {
    Vec normal = own;
    while (any(lanes)) {
        uint32_t index;
        Mask alike = next_unique(&lanes, &hit->object, &index);
        normal = vec_pick(alike, times_transposed(world->objects[index].to_local, own), normal);
    }
    return normal;
}

/* From inside a shape, bumps are dents. A mesh's winding can't be trusted, so it has no inside. */
Vec map_normal(const World *world, const Material *material, const Lookup *lookup, const Hit *hit,
               const SurfaceInteraction *si) {
    Vec relief = relief_direction(world, material, lookup), normal;
    Lanes side = pick(si->entering, ONE, -ONE);
    if (material->bump_kind == BUMP_OBJECT_NORMALS) {
        normal = vec_scale(from_own_space(world, hit, lookup->point.lanes, relief), side);
    } else {
        const Texture *map = material_texture(material, TEXTURE_BUMP);
        const float scale[] = {map->transform[0][0], map->transform[1][1]};
        Lanes strength = pick(lookup->on_mesh, ONE, side) * material->bump_strength;
        normal = vec_scale(si->shading_normal, relief.z);
        normal = vec_along(normal, tangent(lookup->u_gradient, si->shading_normal, scale[0]),
                           relief.x * strength);
        normal = vec_along(normal, tangent(lookup->v_gradient, si->shading_normal, scale[1]),
                           relief.y * strength);
    }
    return vec_pick(positive(dot(normal, normal)), unit(normal), si->shading_normal);
}
