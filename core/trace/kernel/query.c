#include "trace/kernel/query.h"

#include "trace/kernel/maps.h"

/* Less light than this counts as none, so a shadow ray ends within a bounded number of tints. */
static const float MIN_PASSED = 0x1p-14f;

static void look_up(const Query *query, size_t packet, const Hit *hit, Lookup *lookup) {
    SurfaceInteraction si;
    Whereabouts where;
    interaction_at(query->world, &query->rays[packet], hit, &si, &where);
    lookup_prepare(query->world, hit, &si, &where, hit->found, lookup);
    if (query->hits && query->cones)
        lookup_widen(lookup, &si, query->rays[packet].direction,
                     mad(hit->distance, splat(query->cones->spread), query->cones->widths[packet]));
}

static Lanes opacity_at(const Query *query, size_t packet, const Candidate *candidate,
                        const Material *material) {
    if (!material_texture(material, TEXTURE_OPACITY))
        return splat(material->opacity);
    Hit hit = {candidate->distance,
               candidate->u,
               candidate->v,
               splat_int((int32_t)candidate->object),
               splat_int((int32_t)candidate->primitive),
               candidate->lanes};
    Lookup lookup;
    const Object *object = &query->world->objects[candidate->object];
    if (object->mesh && !query->hits) {
        /* A shadow ray has no width, so on a mesh it needs nothing but the coordinates. */
        Vec uv = interaction_uv(object, &hit, hit.found);
        lookup.point = (TexturePoint){uv.x, uv.y, .lanes = hit.found, ALL_LANES, ALL_LANES};
    } else {
        look_up(query, packet, &hit, &lookup);
    }
    return material->opacity * map_opacity(query->world, material, &lookup);
}

/* Glass tints light on its way in, and lets it out as it is. */
static void dim(Query *query, size_t packet, const Candidate *candidate, Color tf, Lanes opacity) {
    Rgb glass = vec_pick(candidate->entering, rgb_splat(tf), vec_of(splat(!color_is_black(tf))));
    Rgb *passed = &query->passed[packet];
    *passed =
        vec_pick(candidate->lanes, vec_mul(*passed, vec_mix(vec_of(ONE), glass, opacity)), *passed);
    query_block(query, packet, candidate->lanes & less(vec_greatest(*passed), splat(MIN_PASSED)));
}

static Ints rank_of(const Material *material, Lanes opacity) {
    Mask solid = color_is_black(material->phong.transmission) ? equal(opacity, ONE) : NO_LANES;
    return pick_int(
        solid, splat_int(material_texture(material, TEXTURE_OPACITY) ? RANK_DECAL : RANK_OPAQUE),
        splat_int(RANK_NON_OPAQUE));
}

void query_filter(Query *query, size_t packet, Candidate *candidate) {
    const World *world = query->world;
    uint32_t index = object_material(&world->objects[candidate->object], candidate->primitive);
    const Material *material = &world->scene->materials.items[index];
    Lanes opacity = opacity_at(query, packet, candidate, material);
    if (query->hits) {
        candidate->lanes &= less(splat(query->cones ? query->cones->clear : 0), opacity);
        query_record(query, packet, candidate, rank_of(material, opacity));
    } else {
        dim(query, packet, candidate, material->phong.transmission, opacity);
    }
}
