#include "trace/kernel/query.h"

#include "trace/kernel/maps.h"

/* Less light than this counts as none, so a shadow ray ends within a bounded number of tints. */
static const float MIN_PASSED = 0x1p-14f;

static void look_up(const Query *query, size_t packet, const Hit *hit, Lookup *lookup) {
    Spot spot;
    Whereabouts where;
    spot_find(query->world, &query->rays[packet], hit, &spot, &where);
    lookup_prepare(query->world, hit, &spot, &where, hit->found, lookup);
    if (query->hits && query->sight)
        lookup_widen(lookup, &spot, query->rays[packet].direction,
                     mad(hit->distance, splat(query->sight->spread), query->sight->widths[packet]));
}

static Lanes opacity_at(const Query *query, size_t packet, const Crossing *crossing,
                        const Material *material) {
    if (!material_texture(material, TEXTURE_OPACITY))
        return splat(material->opacity);
    Hit hit = {crossing->distance,
               crossing->u,
               crossing->v,
               splat_int((int32_t)crossing->object),
               splat_int((int32_t)crossing->primitive),
               crossing->lanes};
    Lookup lookup;
    const Object *object = &query->world->objects[crossing->object];
    if (object->mesh && !query->hits) {
        /* A shadow ray has no width, so on a mesh it needs nothing but the coordinates. */
        Vec uv = spot_uv(object, &hit, hit.found);
        lookup.point = (TexturePoint){uv.x, uv.y, .lanes = hit.found, ALL_LANES, ALL_LANES};
    } else {
        look_up(query, packet, &hit, &lookup);
    }
    return material->opacity * map_opacity(query->world, material, &lookup);
}

/* Glass tints light on its way in, and lets it out as it is. */
static void dim(Query *query, size_t packet, const Crossing *crossing, Color tf, Lanes opacity) {
    Rgb glass = vec_pick(crossing->entering, rgb_splat(tf), vec_of(splat(!color_is_black(tf))));
    Rgb *passed = &query->passed[packet];
    *passed =
        vec_pick(crossing->lanes, vec_mul(*passed, vec_mix(vec_of(ONE), glass, opacity)), *passed);
    query_block(query, packet, crossing->lanes & less(vec_greatest(*passed), splat(MIN_PASSED)));
}

static Ints rank_of(const Material *material, Lanes opacity) {
    Mask solid = color_is_black(material->phong.transmission) ? equal(opacity, ONE) : NO_LANES;
    return pick_int(
        solid, splat_int(material_texture(material, TEXTURE_OPACITY) ? RANK_LABEL : RANK_OPAQUE),
        splat_int(RANK_SHEER));
}

void query_meet_sheer(Query *query, size_t packet, Crossing *crossing) {
    const World *world = query->world;
    uint32_t index = object_material(&world->objects[crossing->object], crossing->primitive);
    const Material *material = &world->scene->materials.items[index];
    Lanes opacity = opacity_at(query, packet, crossing, material);
    if (query->hits) {
        crossing->lanes &= less(splat(query->sight ? query->sight->clear : 0), opacity);
        query_record(query, packet, crossing, rank_of(material, opacity));
    } else {
        dim(query, packet, crossing, material->phong.transmission, opacity);
    }
}
