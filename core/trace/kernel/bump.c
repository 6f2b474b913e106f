#include "trace/kernel/bump.h"

#include "trace/mipmap.h"

/* The height of white in a height map, as a share of the map's width. */
static const float BUMP_HEIGHT = 0.01f;

/* The slope along u or v, by a central difference one texel or one sample wide. */
static Lanes height_slope(const Mipmap *mipmap, MipmapPoint point, bool along_v) {
    Lanes *place = along_v ? &point.v : &point.u, middle = *place;
    float texel = 1 / (float)(along_v ? mipmap->levels[0].height : mipmap->levels[0].width);
    Lanes step = max(along_v ? point.v_blur : point.u_blur, splat(texel));
    *place = middle + step / 2;
    Lanes after = luminance(mipmap_read(mipmap, &point).rgb);
    *place = middle - step / 2;
    return (after - luminance(mipmap_read(mipmap, &point).rgb)) / step * BUMP_HEIGHT;
}

/* Along +u, +v and the normal; or for an object-space map, along the shape's own axes. */
static Vec stored_direction(TextureContext *context, TextureSlot slot, BumpKind kind) {
    if (kind != BUMP_HEIGHTS)
        return vec_sub(texture_read(context, slot).rgb, vec_of(splat(0.5f)));
    const Mipmap *mipmap = mipmap_of(context->world, context->material, slot);
    MipmapPoint point = texture_point(context, &context->material->textures[slot]);
    point.nearest = false;
    return (Vec){-height_slope(mipmap, point, false), -height_slope(mipmap, point, true), ONE};
}

INLINE Vec in_surface(Vec v, Vec normal) {
    return unit(vec_along(v, normal, -dot(v, normal)));
}

INLINE Vec gradient_along(const float row[3], const UvDerivatives *uv) {
    return vec_along(vec_scale(uv->u_gradient, splat(row[0])), uv->v_gradient, splat(row[1]));
}

/* A mesh's own tangents, where it has them. From behind, the whole frame is turned over. */
static void use_given_tangents(const TextureContext *context, Vec axes[2]) {
    const SurfaceInteraction *si = context->si;
    for (Mask rest = context->on_mesh; any(rest);) {
        uint32_t index;
        Mask lanes = next_unique(&rest, &context->hit->object, &index);
        const Object *object = &context->world->objects[index];
        if (!object->mesh->tangents)
            continue;
        Lanes sign;
        Vec tangent = interaction_tangent(object, context->hit, lanes, &sign);
        lanes &= positive(dot(tangent, tangent));
        tangent = in_surface(tangent, si->shading_normal);
        axes[0] = vec_pick(lanes, vec_flip_by(tangent, pick(si->entering, ONE, -ONE)), axes[0]);
        axes[1] = vec_pick(lanes, vec_flip_by(cross(si->shading_normal, tangent), sign), axes[1]);
    }
}

/* From inside a shape, bumps are dents. Without tangents a mesh's winding can't be trusted, so it
 * has no inside. */
Vec tangent_direction(const TextureContext *context, const Texture *texture, Lanes x, Lanes y) {
    const SurfaceInteraction *si = context->si;
    Texture own = texture ? *texture : texture_plain(0);
    const UvDerivatives *uv = &context->sets[own.uv_set];
    Lanes side = pick(si->entering | context->on_mesh, ONE, -ONE);
    Vec axes[2];
    for (int i = 0; i < 2; i++)
        axes[i] =
            vec_flip_by(in_surface(gradient_along(own.transform[i], uv), si->shading_normal), side);
    use_given_tangents(context, axes);
    return vec_along(vec_scale(axes[0], x), axes[1], y);
}

static Vec from_own_space(const TextureContext *context, Vec own) {
    Vec normal = own;
    for (Mask rest = context->lanes; any(rest);) {
        uint32_t index;
        Mask alike = next_unique(&rest, &context->hit->object, &index);
        normal =
            vec_pick(alike, times_transposed(context->world->objects[index].to_local, own), normal);
    }
    return vec_flip_by(normal, pick(context->si->entering, ONE, -ONE));
}

Vec bumped_normal(TextureContext *context, TextureSlot slot, BumpKind kind, float strength) {
    Vec stored = stored_direction(context, slot, kind), plain = context->si->shading_normal;
    Vec normal = kind == BUMP_OBJECT_NORMALS
                     ? from_own_space(context, stored)
                     : vec_along(tangent_direction(context, &context->material->textures[slot],
                                                   stored.x * strength, stored.y * strength),
                                 plain, stored.z);
    return vec_pick(positive(dot(normal, normal)), unit(normal), plain);
}
