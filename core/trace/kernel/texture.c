#include "trace/kernel/texture.h"

#include "trace/mipmap.h"

static uint32_t uv_sets_of(const Material *material) {
    uint32_t count = 1;
    FOR_EACH_BIT (slot, material->textured)
        count = material->textures[slot].uv_set ? 2 : count;
    return count;
}

INLINE void begin(TextureContext *context) {
    context->on_mesh = context->repeat_u = context->repeat_v = NO_LANES;
    context->last = NULL;
}

INLINE void add_shape_rule(TextureContext *context, const Object *object, Mask lanes) {
    bool endless = object->mesh || object->geometry == GEOMETRY_PLANE;
    bool round = object->geometry >= GEOMETRY_SPHERE && object->geometry <= GEOMETRY_CYLINDER;
    context->on_mesh |= object->mesh ? lanes : NO_LANES;
    context->repeat_u |= endless || round ? lanes : NO_LANES;
    context->repeat_v |= endless ? lanes : NO_LANES;
}

/* How fast a coordinate changes as the ray moves sideways. */
INLINE Lanes rate_across(Vec gradient, Vec normal, Vec direction) {
    return length(vec_along(gradient, normal, -dot(gradient, direction) / dot(normal, direction)));
}

void texture_context_locate(TextureContext *context, Vec direction, Lanes width) {
    const SurfaceInteraction *si = context->si;
    begin(context);
    for (uint32_t set = 0, sets = uv_sets_of(context->material); set < sets; set++) {
        UvDerivatives uv = {0};
        for (Mask rest = context->lanes; any(rest);) {
            uint32_t index;
            Mask alike = next_unique(&rest, &context->hit->object, &index);
            const Object *object = &context->world->objects[index];
            uv = uv_pick(alike, interaction_uv_derivatives(object, context->hit, si, alike, set),
                         uv);
            add_shape_rule(context, object, alike);
        }
        context->sets[set] = uv;
        context->blurs[set] = (Point2){
            max(width * rate_across(uv.u_gradient, si->geometric_normal, direction), ZERO),
            max(width * rate_across(uv.v_gradient, si->geometric_normal, direction), ZERO)};
    }
}

void texture_context_locate_sharp(TextureContext *context, const Object *object) {
    begin(context);
    add_shape_rule(context, object, context->lanes);
    for (uint32_t set = 0, sets = uv_sets_of(context->material); set < sets; set++) {
        Vec uv = interaction_uv(object, context->hit, context->lanes, set);
        context->sets[set].u = uv.x;
        context->sets[set].v = uv.y;
        context->blurs[set] = (Point2){ZERO, ZERO};
    }
}

INLINE Lanes coordinate_on(const float row[3], const UvDerivatives *uv, Wrap wrap) {
    Lanes place = mad(uv->u, splat(row[0]), mad(uv->v, splat(row[1]), splat(row[2])));
    return wrap == WRAP_MIRROR
               ? absolute(place - 2 * round_down(mad(place, splat(0.5f), splat(0.5f))))
               : place;
}

INLINE Mask repeats(Wrap wrap, Mask by_shape) {
    return wrap == WRAP_BY_SHAPE ? by_shape : wrap == WRAP_REPEAT ? ALL_LANES : NO_LANES;
}

MipmapPoint texture_point(const TextureContext *context, const Texture *texture) {
    const UvDerivatives *uv = &context->sets[texture->uv_set];
    const float(*rows)[3] = texture->transform;
    Point2 blur = context->blurs[texture->uv_set];
    return (MipmapPoint){coordinate_on(rows[0], uv, texture->wrap[0]),
                         coordinate_on(rows[1], uv, texture->wrap[1]),
                         max(blur.x * fabsf(rows[0][0]), blur.y * fabsf(rows[0][1])),
                         max(blur.x * fabsf(rows[1][0]), blur.y * fabsf(rows[1][1])),
                         context->lanes,
                         repeats(texture->wrap[0], context->repeat_u),
                         repeats(texture->wrap[1], context->repeat_v),
                         .bicubic = context->bicubic,
                         .nearest = texture->nearest};
}

INLINE bool reads_alike(const Texture *a, const Texture *b) {
    bool alike = a->image == b->image && a->srgb == b->srgb && a->uv_set == b->uv_set &&
                 a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1] && a->nearest == b->nearest;
    for (int i = 0; alike && i < 6; i++)
        alike = a->transform[i / 3][i % 3] == b->transform[i / 3][i % 3];
    return alike;
}

/* The classic look lights colours as they are stored, unless its gamma will brighten them again. */
INLINE Rgb undo_gamma(const World *world, Rgb color) {
    Lanes gamma = splat((float)world->scene->gamma);
    return world->physical || world->scene->gamma == 1
               ? color
               : (Rgb){power(color.x, gamma), power(color.y, gamma), power(color.z, gamma)};
}

Rgba texture_read(TextureContext *context, TextureSlot slot) {
    const Texture *texture = &context->material->textures[slot];
    if (context->last && reads_alike(context->last, texture))
        return context->last_value;
    const Mipmap *mipmap = mipmap_of(context->world, context->material, slot);
    MipmapPoint point = texture_point(context, texture);
    Rgba value = mipmap_read(mipmap, &point);
    if (texture->srgb && !mipmap->levels[0].rgbe)
        value.rgb = undo_gamma(context->world, value.rgb);
    context->last = texture;
    return context->last_value = value;
}

INLINE Lanes channel_of(Rgba value, Channel channel) {
    const Lanes channels[] = {value.rgb.x, value.rgb.y, value.rgb.z, value.alpha,
                              luminance(value.rgb)};
    return min(channels[channel], ONE);
}

Lanes texture_read_channel(TextureContext *context, TextureSlot slot) {
    return channel_of(texture_read(context, slot), context->material->textures[slot].channel);
}

Rgba texture_vertex_color(const TextureContext *context, Mask *lanes) {
    const World *world = context->world;
    Ints texels[3] = {{0}};
    for (Mask rest = *lanes; any(rest);) {
        uint32_t index;
        Mask alike = next_unique(&rest, &context->hit->object, &index);
        interaction_vertex_colors(&world->objects[index], context->hit, alike, texels);
    }
    Rgb colors[3], alphas[3];
    for (int i = 0; i < 3; i++) {
        *lanes &= ~equal_int(texels[i], splat_int(0));
        colors[i] = vec_scale(texel_bytes(texels[i]), splat(1 / 255.f));
        colors[i] = world->physical ? from_srgb(colors[i]) : colors[i];
        alphas[i] = vec_of(texel_alpha(texels[i]));
    }
    return (Rgba){undo_gamma(world, barycentric_blend(colors, context->hit)),
                  barycentric_blend(alphas, context->hit).x / 255};
}

Lanes texture_opacity(TextureContext *context) {
    const Material *material = context->material;
    if (material->alpha_mode == ALPHA_OPAQUE)
        return ONE;
    Lanes opacity = splat(material->opacity);
    const Texture *texture = material_texture(material, TEXTURE_OPACITY);
    if (texture) {
        MipmapPoint point = texture_point(context, texture);
        point.bicubic = false;
        point.alpha_only = texture->channel == CHANNEL_ALPHA;
        Rgba value = mipmap_read(mipmap_of(context->world, material, TEXTURE_OPACITY), &point);
        /* Weights that sum to a hair under 1 must not make solid parts see-through. */
        opacity *= saturate(channel_of(value, texture->channel) * (1 + 0x1p-18f));
    }
    if (context->world->has_vertex_colors && material->vertex_colors != VERTEX_COLORS_IGNORE) {
        Mask lanes = context->lanes;
        Lanes alpha = texture_vertex_color(context, &lanes).alpha;
        opacity *= pick(lanes, alpha, ONE);
    }
    return material->alpha_mode == ALPHA_BLEND
               ? opacity
               : pick(less(opacity, splat(material->alpha_cutoff)), ZERO, ONE);
}
