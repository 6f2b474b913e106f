#include "trace/kernel/query.h"

#include "trace/kernel/microfacet.h"
#include "trace/kernel/texture.h"

/* Less light than this counts as none, so a shadow ray ends within a bounded number of tints. */
static const float MIN_PASSED = 0x1p-14f;

/* What a face of physical glass passes, since it mirrors the rest. A photo asks Fresnel. */
static const float FACE_PASSES = 0.96f;

/* What light meets at a candidate. */
typedef struct {
    Lanes opacity;
    Lanes transmission; /* of the opaque part */
    Rgb tint;           /* of what that transmits */
} Coverage;

static void locate(const Query *query, size_t packet, TextureContext *context,
                   SurfaceInteraction *si) {
    const Object *object = &query->world->objects[context->hit->object[0]];
    const RayCones *cones = query->hits ? query->cones : NULL;
    if (object->mesh && !cones) {
        texture_context_locate_sharp(context, object);
        return;
    }
    interaction_at(query->world, &query->rays[packet], context->hit, si);
    context->si = si;
    texture_context_locate(
        context, query->rays[packet].direction,
        cones ? mad(context->hit->distance, cones->spreads[packet], cones->widths[packet]) : ZERO);
}

/* Glass tints light on its way in, and lets it out as it is. A thin wall has no inside. */
INLINE Coverage coverage_of(TextureContext *context, Mask entering, bool tinted) {
    const Material *material = context->material;
    Coverage coverage = {texture_opacity(context), ZERO, vec_of(ZERO)};
    if (!material_transmits(material))
        return coverage;
    if (material->model == REFLECTION_PHONG) {
        coverage.transmission = ONE;
        coverage.tint = vec_pick(entering, rgb_splat(material->phong.transmission), vec_of(ONE));
        return coverage;
    }
    coverage.transmission =
        textured_value(context, TEXTURE_TRANSMISSION, material->pbr.transmission) *
        (1 - textured_value(context, TEXTURE_METALLIC, material->pbr.metallic));
    if (tinted) {
        Rgb color = textured_color(context, TEXTURE_COLOR, material->color);
        color = vec_pick(material->pbr.volume ? entering : ALL_LANES, color, vec_of(ONE));
        coverage.tint = color;
    }
    return coverage;
}

INLINE bool coverage_is_textured(const Material *material) {
    return material_texture(material, TEXTURE_OPACITY) ||
           (material->textured && material->model != REFLECTION_PHONG &&
            material_transmits(material));
}

static Lanes face_passes(const Query *query, size_t packet, const Hit *hit,
                         const Material *material) {
    if (!query->world->scene->photo)
        return splat(FACE_PASSES);
    if (query->volumes_block && material->pbr.volume)
        return ZERO;
    SurfaceInteraction si;
    interaction_at(query->world, &query->rays[packet], hit, &si);
    Lanes f0 = normal_reflectance(splat(fmaxf(material->ior, 1)));
    Lanes cosine = absolute(dot(query->rays[packet].direction, si.shading_normal));
    return 1 - mix(f0, saturate(f0 * 200), schlick_weight(cosine)) * material->pbr.specular;
}

static Coverage coverage_at(const Query *query, size_t packet, const Candidate *candidate,
                            const Material *material) {
    Hit hit = {candidate->distance,
               candidate->u,
               candidate->v,
               splat_int((int32_t)candidate->object),
               splat_int((int32_t)candidate->primitive),
               candidate->lanes};
    SurfaceInteraction si;
    TextureContext context;
    context.world = query->world;
    context.material = material;
    context.hit = &hit;
    context.lanes = candidate->lanes;
    context.bicubic = false;
    if (coverage_is_textured(material))
        locate(query, packet, &context, &si);
    Coverage coverage = coverage_of(&context, candidate->entering, !query->hits);
    if (!query->hits && material->model != REFLECTION_PHONG && material_transmits(material))
        coverage.tint = vec_scale(coverage.tint, face_passes(query, packet, &hit, material));
    return coverage;
}

INLINE void dim(Query *query, size_t packet, Mask lanes, const Coverage *coverage) {
    Rgb share =
        vec_mix(vec_of(ONE), vec_scale(coverage->tint, coverage->transmission), coverage->opacity);
    Rgb *passed = &query->passed[packet];
    *passed = vec_pick(lanes, vec_mul(*passed, share), *passed);
    query_block(query, packet, lanes & less(vec_greatest(*passed), splat(MIN_PASSED)));
}

void query_filter(Query *query, size_t packet, Candidate *candidate) {
    const World *world = query->world;
    uint32_t index = object_material(&world->objects[candidate->object], candidate->primitive);
    const Material *material = &world->scene->materials.items[index];
    Coverage coverage = coverage_at(query, packet, candidate, material);
    if (!query->hits) {
        dim(query, packet, candidate->lanes, &coverage);
        return;
    }
    bool solids_only = query->cones && query->cones->solids_only;
    candidate->lanes &= solids_only
                            ? less(splat(0.5f), coverage.opacity * (1 - coverage.transmission))
                            : positive(coverage.opacity);
    Mask solid = equal(coverage.opacity, ONE) & equal(coverage.transmission, ZERO);
    Rank rank = material_texture(material, TEXTURE_OPACITY) ? RANK_DECAL : RANK_OPAQUE;
    query_record(query, packet, candidate,
                 pick_int(solid, splat_int(rank), splat_int(RANK_NON_OPAQUE)));
}
