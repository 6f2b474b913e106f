/* One traversal serves coherent and scattered rays alike. The bundle goes down the tree together.
 * At a node, its beam picks the children to visit; if the beam is too loose for the rays that are
 * left, each of them is tested instead, with the children in the lanes. On arrival at a child, the
 * rays, now in the lanes, are tested against its box. */
#include "trace/kernel/traverse.h"

#include "trace/kernel/fork.h"
#include "trace/kernel/meet_solid.h"
#include "trace/kernel/meet_triangles.h"

static void walk_tree(Query *query, const BvhNode *root, const Ray *rays, PacketSet packets,
                      const BvhChild *instance);

static __attribute__((noinline)) void enter_instance(Query *query, const BvhChild *instance,
                                                     const Entrants *entrants) {
    const Object *object = &query->world->objects[instance->object];
    Ray rays[PACKETS];
    FOR_EACH_BIT (packet, entrants->packets) {
        rays[packet] = ray_in_own_space(object, &query->rays[packet]);
        rays[packet].reach = pick(entrants->lanes[packet], rays[packet].reach, NO_RAY);
    }
    walk_tree(query, object->tree, rays, entrants->packets, instance);
}

INLINE void visit_object(Query *query, const BvhChild *leaf, const Entrants *entrants,
                         bool shadows) {
    if (query->world->objects[leaf->object].form == FORM_INSTANCE)
        enter_instance(query, leaf, entrants);
    else
        meet_solid(query, leaf, entrants, shadows);
}

INLINE void visit_triangles(Walk *walk, const BvhChild *leaf, const Entrants *entrants,
                            bool shadows) {
    FOR_EACH_BIT (packet, entrants->packets & ~walk->has_shear)
        walk->shears[packet] = shear_along(&walk->rays[packet]);
    walk->has_shear |= entrants->packets;
    TriangleTest test;
    test.leaf = *leaf;
    test.rays = walk->rays;
    test.shears = walk->shears;
    if (walk->instance) {
        test.leaf.object = walk->instance->object;
        test.leaf.sheer |= walk->instance->sheer ? UINT16_MAX : 0;
    }
    meet_triangles(walk->query, &test, entrants, shadows);
}

/* `shadows` is a constant, so that each kind of query gets a loop of its own. */
INLINE void descend(Walk *walk, const BvhNode *root, PacketSet packets, bool shadows) {
    Query *query = walk->query;
    Entrants entrants;
    Fork stack[BVH_MAX_DEPTH + 1], *top = stack;
    walk_begin(walk, packets, &entrants);
    top += fork_begin(top, walk, root, &entrants, shadows);
    while (top > stack && (!shadows || query->live)) {
        const BvhNode *node = top[-1].node;
        uint32_t slot = fork_take(&top[-1], shadows);
        const BvhChild *child = &node->children[slot];
        packets = top[-1].packets[slot];
        top -= top[-1].slots == 0;
        if (child->kind == CHILD_TRIANGLES) {
            if (walk_admit(walk, node, slot, CHILD_TRIANGLES, packets, &entrants))
                visit_triangles(walk, child, &entrants, shadows);
        } else if (child->kind == CHILD_OBJECT) {
            if (walk_admit(walk, node, slot, CHILD_OBJECT, packets, &entrants))
                visit_object(query, child, &entrants, shadows);
        } else if (child->kind == CHILD_NODE && !query->job->failed) {
            if (walk_admit(walk, node, slot, CHILD_NODE, packets, &entrants))
                top += fork_begin(top, walk, child->node, &entrants, shadows);
        }
    }
}

static void walk_tree(Query *query, const BvhNode *root, const Ray *rays, PacketSet packets,
                      const BvhChild *instance) {
    Walk walk;
    walk.query = query;
    walk.rays = rays;
    walk.instance = instance;
    if (query->hits)
        descend(&walk, root, packets, false);
    else
        descend(&walk, root, packets, true);
}

static void meet_planes(Query *query) {
    const World *world = query->world;
    Entrants everyone;
    everyone.packets = query->live;
    FOR_EACH_BIT (packet, everyone.packets)
        everyone.lanes[packet] = ALL_LANES;
    for (size_t i = 0; i < world->planes.count && !query->job->failed; i++) {
        uint32_t object = world->planes.items[i];
        const Material *material = &world->scene->materials.items[world->objects[object].material];
        BvhChild plane = {.object = object, .sheer = !material_is_opaque(material)};
        meet_solid(query, &plane, &everyone, !query->hits);
    }
}

INLINE void run_query(Query *query, Job *job, const World *world, const Ray *rays,
                      PacketSet packets) {
    query->job = job;
    query->world = world;
    query->rays = rays;
    query->live = packets;
    FOR_EACH_BIT (packet, packets)
        query->reach.packets[packet] = rays[packet].reach;
    if (world->planes.count)
        meet_planes(query);
    walk_tree(query, world->tree, rays, query->live, NULL);
}

void trace_nearest(Job *job, const World *world, const Ray *rays, PacketSet packets,
                   const Sight *sight, Hit *hits) {
    Query query;
    query.hits = hits;
    query.sight = sight;
    FOR_EACH_BIT (packet, packets) {
        hits[packet].distance = ENDLESS;
        hits[packet].object = splat_int(INT32_MAX);
    }
    run_query(&query, job, world, rays, packets);
    FOR_EACH_BIT (packet, packets) {
        hits[packet].found = less_int(hits[packet].object, splat_int(INT32_MAX));
        hits[packet].object &= MAX_OBJECTS - 1;
    }
}

void trace_shadows(Job *job, const World *world, const Ray *rays, PacketSet packets,
                   const Grace *graces, Rgb *passed) {
    Query query;
    query.hits = NULL;
    query.passed = passed;
    query.graces = graces;
    FOR_EACH_BIT (packet, packets)
        passed[packet] = vec_of(ONE);
    run_query(&query, job, world, rays, packets);
    FOR_EACH_BIT (packet, packets)
        passed[packet] =
            vec_pick(positive(query.reach.packets[packet]), passed[packet], vec_of(ZERO));
}

static bool beam_meets_leaf(const Beam *beam, const BvhNode *node) {
    float nearness[BVH_WIDTH];
    FOR_EACH_BIT (slot, beam_meets(beam, node, nearness))
        if (node->children[slot].kind != CHILD_NODE ||
            beam_meets_leaf(beam, node->children[slot].node))
            return true;
    return false;
}

bool trace_may_hit(const World *world, const Ray *corners) {
    for (size_t i = 0; i < world->planes.count; i++) {
        Ray own = ray_in_own_space(&world->objects[world->planes.items[i]], corners);
        Lanes side = splat(own.origin.z[0]);
        if (any(~(positive(own.origin.z * side) & positive(own.direction.z * side))))
            return true;
    }
    Beam beam;
    beam_around(&beam, corners, 1);
    return beam_meets_leaf(&beam, world->tree);
}
