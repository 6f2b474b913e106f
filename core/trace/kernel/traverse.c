/* One traversal serves coherent and scattered rays alike. The bundle goes down the tree together.
 * At a node, its beam picks the children to visit; if the beam is too loose for the rays that are
 * left, each of them is tested instead, with the children in the lanes. On arrival at a child, the
 * rays, now in the lanes, are tested against its box. */
#include "trace/kernel/traverse.h"

#include "trace/kernel/intersect_solid.h"
#include "trace/kernel/intersect_triangles.h"
#include "trace/kernel/traversal.h"

static void traverse(Query *query, const BvhNode *root, const Ray *rays, PacketSet packets,
                     const BvhChild *instance);

static __attribute__((noinline)) void enter_instance(Query *query, const BvhChild *instance,
                                                     const ActiveRays *active) {
    const Object *object = &query->world->objects[instance->object];
    Ray rays[PACKETS];
    FOR_EACH_BIT (packet, active->packets) {
        rays[packet] = ray_in_own_space(object, &query->rays[packet]);
        rays[packet].t_max = pick(active->lanes[packet], rays[packet].t_max, NO_RAY);
    }
    traverse(query, object->tree, rays, active->packets, instance);
}

INLINE void visit_object(Query *query, const BvhChild *leaf, const ActiveRays *active,
                         bool shadows) {
    if (query->world->objects[leaf->object].geometry == GEOMETRY_INSTANCE)
        enter_instance(query, leaf, active);
    else
        intersect_solid(query, leaf->object, active, shadows);
}

INLINE void visit_triangles(Traversal *traversal, const BvhChild *leaf, const ActiveRays *active,
                            bool shadows) {
    FOR_EACH_BIT (packet, active->packets & ~traversal->has_shear)
        traversal->shears[packet] = shear_along(&traversal->rays[packet]);
    traversal->has_shear |= active->packets;
    TriangleTest test;
    test.leaf = *leaf;
    test.rays = traversal->rays;
    test.shears = traversal->shears;
    if (traversal->instance)
        test.leaf.object = traversal->instance->object;
    intersect_triangles(traversal->query, &test, active, shadows);
}

/* `shadows` is a constant, so that each kind of query gets a loop of its own. */
INLINE void descend(Traversal *traversal, const BvhNode *root, PacketSet packets, bool shadows) {
    Query *query = traversal->query;
    ActiveRays active;
    StackEntry stack[BVH_MAX_DEPTH + 1], *top = stack;
    traversal_begin(traversal, packets, &active);
    top += stack_entry_begin(top, traversal, root, &active, shadows);
    while (top > stack && (!shadows || query->live)) {
        const BvhNode *node = top[-1].node;
        uint32_t slot = stack_entry_take(&top[-1], shadows);
        const BvhChild *child = &node->children[slot];
        packets = top[-1].packets[slot] & query->live;
        top -= top[-1].slots == 0;
        if (child->kind == CHILD_TRIANGLES) {
            if (traversal_enter(traversal, node, slot, CHILD_TRIANGLES, packets, &active))
                visit_triangles(traversal, child, &active, shadows);
        } else if (child->kind == CHILD_OBJECT) {
            if (traversal_enter(traversal, node, slot, CHILD_OBJECT, packets, &active))
                visit_object(query, child, &active, shadows);
        } else if (child->kind == CHILD_NODE && !query->job->failed) {
            if (traversal_enter(traversal, node, slot, CHILD_NODE, packets, &active))
                top += stack_entry_begin(top, traversal, child->node, &active, shadows);
        }
    }
}

static void traverse(Query *query, const BvhNode *root, const Ray *rays, PacketSet packets,
                     const BvhChild *instance) {
    Traversal traversal;
    traversal.query = query;
    traversal.rays = rays;
    traversal.instance = instance;
    if (query->hits)
        descend(&traversal, root, packets, false);
    else
        descend(&traversal, root, packets, true);
}

static void intersect_planes(Query *query) {
    const World *world = query->world;
    ActiveRays everyone;
    everyone.packets = query->live;
    FOR_EACH_BIT (packet, everyone.packets)
        everyone.lanes[packet] = ALL_LANES;
    for (size_t i = 0; i < world->planes.count && !query->job->failed; i++)
        intersect_solid(query, world->planes.items[i], &everyone, !query->hits);
}

INLINE void run_query(Query *query, Job *job, const World *world, const Ray *rays,
                      PacketSet packets) {
    query->job = job;
    query->world = world;
    query->rays = rays;
    query->live = packets;
    FOR_EACH_BIT (packet, packets)
        query->t_max.packets[packet] = rays[packet].t_max;
    if (world->planes.count)
        intersect_planes(query);
    traverse(query, world->tree, rays, query->live, NULL);
}

INLINE void forget_hits(Hit *hit, Mask lanes) {
    hit->distance = pick(lanes, ENDLESS, hit->distance);
    hit->object = pick_int(lanes, splat_int(INT32_MAX), hit->object);
}

/* Now that the nearest distance is known, no winner can be pushed out again. */
static __attribute__((noinline)) void retrace_ties(Query *query, PacketSet packets) {
    Ray rays[PACKETS];
    FOR_EACH_BIT (packet, packets) {
        rays[packet] = query->rays[packet];
        rays[packet].t_max = pick(query->unsure[packet], query->t_max.packets[packet], NO_RAY);
        forget_hits(&query->hits[packet], query->unsure[packet]);
    }
    run_query(query, query->job, query->world, rays, packets);
}

void trace_closest(Job *job, const World *world, const Ray *rays, PacketSet packets,
                   const RayCones *cones, Hit *hits) {
    Query query;
    query.hits = hits;
    query.cones = cones;
    query.culled = cones && cones->from_camera ? SURFACE_SINGLE_SIDED : 0;
    FOR_EACH_BIT (packet, packets) {
        forget_hits(&hits[packet], ALL_LANES);
        query.t_nearest[packet] = splat(INFINITY);
        query.unsure[packet] = NO_LANES;
    }
    run_query(&query, job, world, rays, packets);
    PacketSet unsure = 0;
    FOR_EACH_BIT (packet, packets)
        unsure |= (PacketSet)any(query.unsure[packet]) << packet;
    if (unsure)
        retrace_ties(&query, unsure);
    FOR_EACH_BIT (packet, packets) {
        hits[packet].found = less_int(hits[packet].object, splat_int(INT32_MAX));
        hits[packet].object &= MAX_OBJECTS - 1;
    }
}

void trace_transmittance(Job *job, const World *world, const Ray *rays, PacketSet packets,
                         bool volumes_block, Rgb *passed) {
    Query query;
    query.hits = NULL;
    query.passed = passed;
    query.volumes_block = volumes_block;
    FOR_EACH_BIT (packet, packets)
        passed[packet] = vec_of(ONE);
    run_query(&query, job, world, rays, packets);
    FOR_EACH_BIT (packet, packets)
        passed[packet] =
            vec_pick(positive(query.t_max.packets[packet]), passed[packet], vec_of(ZERO));
}

static bool beam_hits_leaf(const Beam *beam, const BvhNode *node) {
    float t_near[BVH_WIDTH];
    FOR_EACH_BIT (slot, beam_intersect(beam, node, t_near))
        if (node->children[slot].kind != CHILD_NODE ||
            beam_hits_leaf(beam, node->children[slot].node))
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
    return beam_hits_leaf(&beam, world->tree);
}
