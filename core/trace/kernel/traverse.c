/* One traversal serves coherent and scattered rays alike. The bundle goes down the tree together.
 * At a node, its beam picks the children to visit; if the beam is too loose for the rays that are
 * left, each of them is tested instead, with the children in the lanes. On arrival at a child, the
 * rays, now in the lanes, are tested against its box. */
#include "trace/kernel/traverse.h"

#include "trace/kernel/beam.h"
#include "trace/kernel/intersect.h"

enum { MIN_BEAM_RAYS = 8, RAYS_A_GROUP = 2 };

/* A query's passage through one group. */
typedef struct {
    Column pace[3];  /* 1 / direction */
    Column shift[3]; /* -origin / direction */
    Shear shears[PACKETS];
    Beam beam;
    int min_beam_rays;
    PacketSet has_shear;
    Query *query;
    const Group *group;
    const Ray *rays;           /* in the group's space */
    const Primitive *instance; /* that led here, or NULL */
} Walk;

/* A node on the way down, and those of its children that are still worth a visit. */
typedef struct {
    _Alignas(64) float nearness[BVH_WIDTH];
    PacketSet packets[BVH_WIDTH];
    const BvhNode *node;
    uint32_t slots, next_slot;
} Fork;

/* The entrants again, one by one. The last is repeated to the end of its group. */
typedef struct {
    uint32_t count;
    int32_t rays[BUNDLE_RAYS + LANES + RAYS_A_GROUP];
} RayList;

/* Rays and boxes may each be in the lanes, or one of them in all. */
INLINE Mask ray_meets_box(Vec pace, Vec shift, Lanes reach, Vec center, Vec half_size,
                          Lanes *near) {
    Vec middle = vec_mad(center, pace, shift), speed = vec_abs(pace);
    Vec enter = {nmad(half_size.x, speed.x, middle.x), nmad(half_size.y, speed.y, middle.y),
                 nmad(half_size.z, speed.z, middle.z)};
    Vec leave = vec_mad(half_size, speed, middle);
    *near = max(max(enter.x, enter.y), max(enter.z, ZERO));
    return at_most(*near, min(min(leave.x, leave.y), min(leave.z, reach)) * BOX_SLACK);
}

INLINE Vec of_packet(const Column columns[3], size_t packet) {
    return (Vec){columns[0].packets[packet], columns[1].packets[packet],
                 columns[2].packets[packet]};
}

INLINE Vec of_ray(const Column columns[3], size_t ray) {
    return vec_xyz(columns[0].rays[ray], columns[1].rays[ray], columns[2].rays[ray]);
}

INLINE Vec of_slot(const float rows[3][BVH_WIDTH], size_t slot) {
    return vec_xyz(rows[0][slot], rows[1][slot], rows[2][slot]);
}

INLINE Vec of_slots(const float rows[3][BVH_WIDTH], size_t first) {
    return (Vec){load(&rows[0][first]), load(&rows[1][first]), load(&rows[2][first])};
}

INLINE void list_rays(RayList *list, uint32_t *count, size_t packet, Mask lanes) {
    store(list->rays + *count, (Lanes)(set_lanes(lanes) + (int32_t)(packet * LANES)));
    *count += count_lanes(lanes);
}

/* Finds the rays that enter a child's box, and lists them too unless `list` is NULL. */
INLINE void admit(const Walk *walk, const Fork *fork, size_t slot, Entrants *entrants,
                  RayList *list) {
    Vec center = of_slot(fork->node->center, slot);
    Vec half_size = of_slot(fork->node->half_size, slot);
    PacketSet packets = 0;
    uint32_t count = 0;
    FOR_EACH_BIT (packet, fork->packets[slot]) {
        Lanes near;
        Mask lanes = ray_meets_box(of_packet(walk->pace, packet), of_packet(walk->shift, packet),
                                   walk->query->reach.packets[packet], center, half_size, &near);
        packets |= (PacketSet)any(lanes) << packet;
        if (list)
            list_rays(list, &count, packet, lanes);
        else
            entrants->lanes[packet] = lanes;
    }
    entrants->packets = packets;
    if (list)
        list->count = count;
}

INLINE void choose_by_rays(const Walk *walk, RayList *list, Fork *fork) {
    for (uint32_t i = 0; i < RAYS_A_GROUP - 1; i++)
        list->rays[list->count + i] = list->rays[0];
    fork->slots = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Vec center = of_slots(fork->node->center, first);
        Vec half_size = of_slots(fork->node->half_size, first);
        Lanes nearest = splat(INFINITY);
        Ints packets = {0};
        for (size_t group = 0; group < list->count; group += RAYS_A_GROUP) {
#pragma GCC unroll 4
            for (size_t i = 0; i < RAYS_A_GROUP; i++) {
                size_t ray = (uint32_t)list->rays[group + i];
                Lanes near;
                Mask meets =
                    ray_meets_box(of_ray(walk->pace, ray), of_ray(walk->shift, ray),
                                  splat(walk->query->reach.rays[ray]), center, half_size, &near);
                nearest = pick(meets, min(nearest, near), nearest);
                packets = pick_int(meets, packets | (int32_t)(1U << ray / LANES), packets);
            }
        }
        store(fork->nearness + first, nearest);
        store(fork->packets + first, (Lanes)packets);
        fork->slots |= bits_of(~equal_int(packets, splat_int(0))) << first;
    }
}

INLINE bool choose_by_beam(const Walk *walk, PacketSet packets, uint32_t rays, Fork *fork) {
    int packet_count = __builtin_popcount(packets);
    int affordable = (int)rays * (BVH_WIDTH / LANES);
    if ((int)rays < walk->min_beam_rays)
        return false;
    fork->slots = beam_meets(&walk->beam, fork->node, fork->nearness);
    for (int first = 0; first < BVH_WIDTH; first += LANES)
        store(fork->packets + first, (Lanes)splat_int((int32_t)packets));
    return 2 * __builtin_popcount(fork->slots) * packet_count <= affordable;
}

/* The nearest child comes first. Shadow rays keep the slots' own order, so that tints are
 * multiplied in an order that doesn't depend on the other rays. */
INLINE void choose_next_slot(Fork *fork, bool shadows) {
    if (shadows) {
        fork->next_slot = (uint32_t)__builtin_ctz(fork->slots | 1U << BVH_WIDTH);
        return;
    }
    Lanes least = splat(INFINITY);
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Ints key = ((Ints)load(fork->nearness + first) & -BVH_WIDTH) | (lane_numbers() + first);
        least = pick(mask_of(fork->slots >> first), min(least, (Lanes)key), least);
    }
    fork->next_slot = (uint32_t)((Ints)splat(least_lane(least)))[0] % BVH_WIDTH;
}

/* Returns the top of the stack, which the node joins only if some child is worth a visit. */
INLINE Fork *push(const Walk *walk, const BvhNode *node, PacketSet packets, RayList *list,
                  Fork *top, bool shadows) {
    top->node = node;
    if (!choose_by_beam(walk, packets, list->count, top))
        choose_by_rays(walk, list, top);
    choose_next_slot(top, shadows);
    return top + (top->slots != 0);
}

static void walk_group(Query *query, const Group *group, const Ray *rays, PacketSet packets,
                       const Primitive *instance);

static __attribute__((noinline)) void enter_instance(Query *query, Primitive instance,
                                                     const Entrants *entrants) {
    const Object *object = &query->world->objects[instance.object];
    Ray rays[PACKETS];
    FOR_EACH_BIT (packet, entrants->packets) {
        rays[packet] = ray_in_own_space(object, &query->rays[packet]);
        rays[packet].reach = pick(entrants->lanes[packet], rays[packet].reach, NO_RAY);
    }
    walk_group(query, object->group, rays, entrants->packets, &instance);
}

INLINE void visit_leaf(Walk *walk, BvhChild leaf, const Entrants *entrants, bool shadows) {
    const Group *group = walk->group;
    for (uint32_t i = 0; i < leaf.count; i++) {
        uint32_t index = group->bvh.order[leaf.first + i];
        Primitive primitive = group->primitives[index];
        if (primitive.form == FORM_INSTANCE) {
            enter_instance(walk->query, primitive, entrants);
        } else if (primitive.form != FORM_TRIANGLE) {
            intersect_solid(walk->query, primitive, entrants, shadows);
        } else {
            FOR_EACH_BIT (packet, entrants->packets & ~walk->has_shear)
                walk->shears[packet] = shear_along(&walk->rays[packet]);
            walk->has_shear |= entrants->packets;
            if (walk->instance) {
                primitive.object = walk->instance->object;
                primitive.sheer |= walk->instance->sheer;
            }
            intersect_triangle(walk->query, group->points, primitive, index, walk->rays,
                               walk->shears, entrants, shadows);
        }
    }
}

INLINE void set_pace(Walk *walk, int axis, size_t packet, Lanes origin, Lanes direction) {
    Lanes pace = reciprocal(direction);
    walk->pace[axis].packets[packet] = pace;
    walk->shift[axis].packets[packet] = -origin * pace;
}

INLINE void begin_walk(Walk *walk, PacketSet packets, RayList *list) {
    uint32_t count = 0;
    FOR_EACH_BIT (packet, packets) {
        const Ray *ray = &walk->rays[packet];
        set_pace(walk, 0, packet, ray->origin.x, ray->direction.x);
        set_pace(walk, 1, packet, ray->origin.y, ray->direction.y);
        set_pace(walk, 2, packet, ray->origin.z, ray->direction.z);
        list_rays(list, &count, packet, positive(ray->reach));
    }
    list->count = count;
    walk->has_shear = 0;
    walk->min_beam_rays = count >= 2 * MIN_BEAM_RAYS ? MIN_BEAM_RAYS : INT32_MAX;
    if (count >= 2 * MIN_BEAM_RAYS)
        beam_around(&walk->beam, walk->rays, packets);
}

INLINE void descend(Walk *walk, PacketSet packets, bool shadows) {
    Entrants entrants;
    RayList list;
    Fork stack[BVH_MAX_DEPTH + 1];
    begin_walk(walk, packets, &list);
    Fork *top = push(walk, walk->group->bvh.root, packets, &list, stack, shadows);
    while (top > stack && (!shadows || walk->query->live)) {
        Fork *fork = top - 1;
        uint32_t slot = fork->next_slot;
        BvhChild child = fork->node->children[slot];
        fork->slots &= ~(1U << slot);
        top -= fork->slots == 0;
        choose_next_slot(fork, shadows);
        if (child.is_leaf) {
            admit(walk, fork, slot, &entrants, NULL);
            if (entrants.packets)
                visit_leaf(walk, child, &entrants, shadows);
        } else {
            admit(walk, fork, slot, &entrants, &list);
            if (entrants.packets && !walk->query->job->failed)
                top = push(walk, child.node, entrants.packets, &list, top, shadows);
        }
    }
}

static void walk_group(Query *query, const Group *group, const Ray *rays, PacketSet packets,
                       const Primitive *instance) {
    Walk walk;
    walk.query = query;
    walk.group = group;
    walk.rays = rays;
    walk.instance = instance;
    if (query->hits)
        descend(&walk, packets, false);
    else
        descend(&walk, packets, true);
}

static void meet_planes(Query *query) {
    const World *world = query->world;
    Entrants everyone = {.packets = query->live};
    FOR_EACH_BIT (packet, everyone.packets)
        everyone.lanes[packet] = ALL_LANES;
    for (size_t i = 0; i < world->planes.count && !query->job->failed; i++) {
        uint32_t object = world->planes.items[i];
        const Material *material = &world->scene->materials.items[world->objects[object].material];
        intersect_solid(
            query,
            (Primitive){.object = object, .form = FORM_PLANE, .sheer = material_is_sheer(material)},
            &everyone, !query->hits);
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
    walk_group(query, &world->top, rays, query->live, NULL);
}

void trace_nearest(Job *job, const World *world, const Ray *rays, PacketSet packets, float clear,
                   Hit *hits) {
    Query query;
    query.hits = hits;
    query.clear = clear;
    FOR_EACH_BIT (packet, packets)
        hits[packet].object = splat_int(INT32_MAX);
    run_query(&query, job, world, rays, packets);
    FOR_EACH_BIT (packet, packets) {
        hits[packet].distance = query.reach.packets[packet];
        hits[packet].found = less_int(hits[packet].object, splat_int(INT32_MAX));
    }
}

void trace_shadows(Job *job, const World *world, const Ray *rays, PacketSet packets, Rgb *passed) {
    Query query;
    query.hits = NULL;
    query.passed = passed;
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
        if (node->children[slot].is_leaf || beam_meets_leaf(beam, node->children[slot].node))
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
    return beam_meets_leaf(&beam, world->top.bvh.root);
}
