/* Reads each distinct material of a packet once, into its own lanes. */
#include "trace/kernel/surface.h"

#include "trace/kernel/bump.h"

INLINE void set(Lanes *field, Mask lanes, Lanes value) {
    *field = pick(lanes, value, *field);
}

INLINE void set_vec(Vec *field, Mask lanes, Vec value) {
    *field = vec_pick(lanes, value, *field);
}

INLINE Mask lanes_if(bool condition, Mask lanes) {
    return condition ? lanes : NO_LANES;
}

/* Kd, or the base colour. `painted` gets the lanes in which vertex colours had a part. */
INLINE Rgb color_of(TextureContext *context, Mask *painted) {
    const Material *material = context->material;
    Rgb color = textured_color(context, TEXTURE_COLOR, material->color);
    *painted = NO_LANES;
    if (!context->world->has_vertex_colors || material->vertex_colors == VERTEX_COLORS_IGNORE)
        return color;
    *painted = context->lanes;
    Rgb paint = texture_vertex_color(context, painted).rgb;
    return vec_pick(
        *painted, material->vertex_colors == VERTEX_COLORS_REPLACE ? paint : vec_mul(color, paint),
        color);
}

INLINE Vec normal_of(TextureContext *context, TextureSlot slot, BumpKind kind, float strength) {
    return material_texture(context->material, slot) ? bumped_normal(context, slot, kind, strength)
                                                     : context->si->shading_normal;
}

INLINE void read_phong(TextureContext *context, Mask lanes, Rgb color, Mask painted,
                       PhongBsdf *bsdf) {
    const Material *material = context->material;
    const Phong *phong = &material->phong;
    Mask entering = context->si->entering, lit = lanes_if(!material->unlit, context->lanes);
    Rgb ka =
        phong->ambient_is_color || material->unlit
            ? color
            : vec_pick(painted, color, textured_color(context, TEXTURE_AMBIENT, phong->ambient));
    set_vec(&bsdf->ka, lanes, ka);
    set_vec(&bsdf->kd, lanes, color);
    set_vec(&bsdf->ks, lanes,
            textured_color(context, TEXTURE_SPECULAR_COLOR, material->specular_color));
    set(&bsdf->ns, lanes, textured_value(context, TEXTURE_EXPONENT, phong->exponent));
    set_vec(&bsdf->normal, lanes,
            normal_of(context, TEXTURE_BUMP, material->bump_kind, material->bump_strength));
    set(&bsdf->eta, lanes, pick(entering, splat(material->ior), splat(1 / material->ior)));
    set_vec(&bsdf->tf, lanes, vec_pick(entering, rgb_splat(phong->transmission), vec_of(ONE)));
    bool specular = !color_is_black(material->specular_color);
    bsdf->highlight |= lanes_if(specular && phong->highlight, lit);
    bsdf->reflects |= lanes_if(specular && phong->reflects, lit);
    bsdf->refracts |= lanes_if(!color_is_black(phong->transmission), lit);
}

/* Clears a layer's numbers when the packet's first material with it comes. */
INLINE void open_layer(PbrBsdf *bsdf, uint32_t layer, void *numbers, size_t size) {
    if (!(bsdf->layers & layer))
        memset(numbers, 0, size);
    bsdf->layers |= layer;
}

static void read_clearcoat(TextureContext *context, const MetallicRoughness *pbr, PbrBsdf *bsdf) {
    Mask lanes = context->lanes;
    open_layer(bsdf, LAYER_CLEARCOAT, &bsdf->clearcoat, sizeof bsdf->clearcoat);
    set(&bsdf->clearcoat.weight, lanes, textured_value(context, TEXTURE_CLEARCOAT, pbr->clearcoat));
    set(&bsdf->clearcoat.roughness, lanes,
        textured_value(context, TEXTURE_CLEARCOAT_ROUGHNESS, pbr->clearcoat_roughness));
    set_vec(&bsdf->clearcoat.normal, lanes,
            normal_of(context, TEXTURE_CLEARCOAT_NORMAL, BUMP_TANGENT_NORMALS,
                      pbr->clearcoat_normal_strength));
}

static void read_sheen(TextureContext *context, const MetallicRoughness *pbr, PbrBsdf *bsdf) {
    open_layer(bsdf, LAYER_SHEEN, &bsdf->sheen, sizeof bsdf->sheen);
    set_vec(&bsdf->sheen.color, context->lanes,
            textured_color(context, TEXTURE_SHEEN_COLOR, pbr->sheen_color));
    set(&bsdf->sheen.roughness, context->lanes,
        textured_value(context, TEXTURE_SHEEN_ROUGHNESS, pbr->sheen_roughness));
}

static void read_anisotropy(TextureContext *context, const MetallicRoughness *pbr, PbrBsdf *bsdf) {
    const Texture *texture = material_texture(context->material, TEXTURE_ANISOTROPY);
    Vec stored = texture ? texture_read(context, TEXTURE_ANISOTROPY).rgb : vec_xyz(1, 0.5f, 1);
    Lanes x = stored.x - 0.5f, y = stored.y - 0.5f,
          turn = splat(pbr->anisotropy_rotation / (float)(2 * M_PI));
    Lanes cosine = cosine_of_turns(turn), sine = cosine_of_turns(turn - 0.25f);
    open_layer(bsdf, LAYER_ANISOTROPY, &bsdf->anisotropy, sizeof bsdf->anisotropy);
    set(&bsdf->anisotropy.strength, context->lanes, saturate(stored.z * pbr->anisotropy));
    set_vec(
        &bsdf->anisotropy.direction, context->lanes,
        unit(tangent_direction(context, texture, x * cosine - y * sine, x * sine + y * cosine)));
}

static void read_film(TextureContext *context, const MetallicRoughness *pbr, PbrBsdf *bsdf) {
    Mask lanes = context->lanes;
    open_layer(bsdf, LAYER_FILM, &bsdf->film, sizeof bsdf->film);
    set(&bsdf->film.weight, lanes, textured_value(context, TEXTURE_IRIDESCENCE, pbr->iridescence));
    set(&bsdf->film.ior, lanes, splat(pbr->film_ior));
    set(&bsdf->film.thickness, lanes,
        mix(splat(pbr->film_thickness[0]), splat(pbr->film_thickness[1]),
            textured_value(context, TEXTURE_FILM_THICKNESS, 1)));
}

/* The fourth power of the roughness is 2 / (exponent + 2). */
INLINE Lanes roughness_of(TextureContext *context, const MetallicRoughness *pbr) {
    Lanes roughness = textured_value(context, TEXTURE_ROUGHNESS, pbr->roughness);
    if (!material_texture(context->material, TEXTURE_EXPONENT))
        return pbr->glossiness ? 1 - roughness : roughness;
    Lanes fourth = max(roughness * roughness * roughness * roughness, splat(1e-12f));
    return square_root(
        square_root(fourth / mix(fourth, ONE, texture_read_channel(context, TEXTURE_EXPONENT))));
}

/* An index of 0 stands for an endless one. A volume tints light on its way in. */
INLINE void read_pbr(TextureContext *context, Mask lanes, Rgb color, Surface *surface) {
    static const MetallicRoughness black = {.roughness = 1};
    const Material *material = context->material;
    const MetallicRoughness *pbr = material->unlit ? &black : &material->pbr;
    PbrBsdf *bsdf = &surface->bsdf.pbr;
    Mask volume = lanes_if(pbr->volume && pbr->transmission > 0, context->lanes);
    bsdf->volume |= volume;
    set_vec(&bsdf->color, lanes, color);
    set_vec(&bsdf->tint, lanes, vec_pick(volume & ~surface->si.entering, vec_of(ONE), color));
    set(&bsdf->roughness, lanes, roughness_of(context, pbr));
    set(&bsdf->metallic, lanes, textured_value(context, TEXTURE_METALLIC, pbr->metallic));
    set(&surface->occlusion, lanes,
        1 - pbr->occlusion_strength +
            textured_value(context, TEXTURE_OCCLUSION, pbr->occlusion_strength));
    set(&bsdf->specular, lanes, textured_value(context, TEXTURE_SPECULAR, pbr->specular));
    set_vec(&bsdf->specular_color, lanes,
            textured_color(context, TEXTURE_SPECULAR_COLOR, material->specular_color));
    set(&bsdf->transmission, lanes,
        textured_value(context, TEXTURE_TRANSMISSION, pbr->transmission));
    set(&bsdf->eta, lanes, splat(material->ior > 0 ? fmaxf(material->ior, 1) : 1e6f));
    set_vec(&bsdf->normal, lanes,
            normal_of(context, TEXTURE_BUMP, material->bump_kind, material->bump_strength));
    if (pbr->clearcoat > 0)
        read_clearcoat(context, pbr, bsdf);
    if (!color_is_black(pbr->sheen_color))
        read_sheen(context, pbr, bsdf);
    if (pbr->anisotropy > 0)
        read_anisotropy(context, pbr, bsdf);
    if (pbr->iridescence > 0)
        read_film(context, pbr, bsdf);
}

/* Writes the `lanes`, which are at least the context's. A mask has no holes where rays hit it. */
INLINE void read_material(TextureContext *context, Mask lanes, Surface *surface) {
    const Material *material = context->material;
    Mask painted;
    Rgb color = color_of(context, &painted);
    surface->textured |= lanes_if(material->textured, context->lanes);
    surface->unlit |= lanes_if(material->unlit, context->lanes);
    set_vec(&surface->emission, lanes,
            material->unlit ? color
                            : textured_color(context, TEXTURE_EMISSION, material->emission));
    set(&surface->opacity, lanes,
        material->alpha_mode == ALPHA_BLEND ? texture_opacity(context) : ONE);
    color = material->unlit ? vec_of(ZERO) : color;
    if (material->model == REFLECTION_PHONG)
        read_phong(context, lanes, color, painted, &surface->bsdf.phong);
    else
        read_pbr(context, lanes, color, surface);
}

INLINE bool needs_coordinates(const Material *material) {
    return material->textured ||
           (material->model != REFLECTION_PHONG && material->pbr.anisotropy > 0);
}

void surface_at(const World *world, const Ray *ray, const Hit *hit, Lanes width, bool bicubic,
                Surface *surface) {
    Bsdf *bsdf = &surface->bsdf;
    interaction_at(world, ray, hit, &surface->si);
    surface->hit = hit->found;
    surface->unlit = surface->textured = NO_LANES;
    bsdf->model = world->physical ? REFLECTION_METALLIC_ROUGHNESS : REFLECTION_PHONG;
    if (world->physical) {
        bsdf->pbr.volume = NO_LANES;
        bsdf->pbr.layers = 0;
    } else {
        bsdf->phong.highlight = bsdf->phong.reflects = bsdf->phong.refracts = NO_LANES;
    }
    TextureContext context;
    context.world = world;
    context.hit = hit;
    context.si = &surface->si;
    context.bicubic = bicubic;
    Mask rest = hit->found;
    for (bool first = true; any(rest); first = false) {
        uint32_t index;
        context.lanes = next_unique(&rest, &surface->si.material, &index);
        context.material = &world->scene->materials.items[index];
        if (needs_coordinates(context.material))
            texture_context_locate(&context, ray->direction, width);
        /* The first fills all lanes, so that the usual packet of one material blends nothing. */
        if (first)
            read_material(&context, ALL_LANES, surface);
        else
            read_material(&context, context.lanes, surface);
    }
}
