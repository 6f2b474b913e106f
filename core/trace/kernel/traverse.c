/* One traversal serves coherent and scattered rays alike. The bundle goes down the tree together.
 * At a node, its beam picks the children to visit; if the beam is too loose for the rays that are
 * left, each of them is tested instead, with the children in the lanes. On arrival at a child, the
 * rays, now in the lanes, are tested against its box. */
#include "trace/kernel/traverse.h"

#include "trace/kernel/beam.h"
#include "trace/kernel/intersect.h"

#ifndef TUNE_A
#define TUNE_A 8
#endif
enum { MIN_BEAM_RAYS = 8 };

/* A query's passage through one group. */
typedef struct {
    Column pace[3];  /* 1 / direction */
    Column shift[3]; /* -origin / direction */
    Shear shears[PACKETS];
    Beam beam;
    bool has_beam;
    PacketSet has_shear;
    Query *query;
    const Group *group;
    const Ray *rays;           /* in the group's space */
    const Primitive *instance; /* that led here, or NULL */
} Walk;

typedef struct {
    const BvhNode *node;
    uint32_t slot;
    PacketSet packets;
} Visit;

/* The children of a node that are worth a visit. */
typedef struct {
    _Alignas(64) float nearness[BVH_WIDTH];
    PacketSet packets[BVH_WIDTH];
    uint32_t slots;
} Choice;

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

INLINE void admit(const Walk *walk, Visit visit, Entrants *entrants) {
    Vec center = of_slot(visit.node->center, visit.slot);
    Vec half_size = of_slot(visit.node->half_size, visit.slot);
    PacketSet packets = 0;
    FOR_EACH_BIT (packet, visit.packets & walk->query->live) {
        Lanes near;
        Mask lanes = ray_meets_box(of_packet(walk->pace, packet), of_packet(walk->shift, packet),
                                   walk->query->reach.packets[packet], center, half_size, &near);
        entrants->lanes[packet] = lanes;
        packets |= (PacketSet)any(lanes) << packet;
    }
    entrants->packets = packets;
}

INLINE uint32_t count_rays(const Entrants *entrants) {
    uint32_t count = 0;
    FOR_EACH_BIT (packet, entrants->packets)
        count += count_lanes(entrants->lanes[packet]);
    return count;
}

INLINE void choose_by_rays(const Walk *walk, const BvhNode *node, const Entrants *entrants,
                           Choice *choice) {
    choice->slots = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Vec center = of_slots(node->center, first), half_size = of_slots(node->half_size, first);
        Lanes nearest = splat(INFINITY);
        Ints packets = {0};
        FOR_EACH_BIT (packet, entrants->packets) {
            Mask met = NO_LANES;
            FOR_EACH_BIT (lane, bits_of(entrants->lanes[packet])) {
                size_t ray = packet * LANES + lane;
                Lanes near;
                Mask meets =
                    ray_meets_box(of_ray(walk->pace, ray), of_ray(walk->shift, ray),
                                  splat(walk->query->reach.rays[ray]), center, half_size, &near);
                nearest = pick(meets, min(nearest, near), nearest);
                met |= meets;
            }
            packets = pick_int(met, packets | (int32_t)(1U << packet), packets);
        }
        store(choice->nearness + first, nearest);
        store(choice->packets + first, (Lanes)packets);
        choice->slots |= bits_of(less(nearest, splat(INFINITY))) << first;
    }
}

INLINE bool choose_by_beam(const Walk *walk, const BvhNode *node, const Entrants *entrants,
                           Choice *choice) {
    uint32_t rays = count_rays(entrants);
    if (!walk->has_beam || rays < MIN_BEAM_RAYS)
        return false;
    choice->slots = beam_meets(&walk->beam, node, choice->nearness);
    for (int first = 0; first < BVH_WIDTH; first += LANES)
        store(choice->packets + first, (Lanes)splat_int((int32_t)entrants->packets));
    int packet_tests = __builtin_popcount(choice->slots) * __builtin_popcount(entrants->packets);
    return TUNE_A * packet_tests <= 4 * (int)rays * (BVH_WIDTH / LANES);
}

/* How many of the chosen slots are to be visited after this one. */
INLINE int visits_after(const Choice *choice, size_t slot) {
    uint32_t farther = 0, level = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        Lanes others = load(choice->nearness + first), own = splat(choice->nearness[slot]);
        farther |= bits_of(less(own, others)) << first;
        level |= bits_of(equal(own, others)) << first;
    }
    return __builtin_popcount((farther | (level & ((1U << slot) - 1))) & choice->slots);
}

/* The nearest child ends on top. Shadow rays keep the slots' own order, so that tints are
 * multiplied in an order that doesn't depend on the other rays. */
INLINE Visit *push_children(const Walk *walk, const BvhNode *node, const Entrants *entrants,
                            Visit *top) {
    Choice choice;
    if (!choose_by_beam(walk, node, entrants, &choice))
        choose_by_rays(walk, node, entrants, &choice);
    int count = 0;
    FOR_EACH_BIT (slot, choice.slots) {
        int place = walk->query->hits ? visits_after(&choice, slot) : count;
        top[place] = (Visit){node, (uint32_t)slot, choice.packets[slot]};
        count++;
    }
    return top + count;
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

INLINE void visit_leaf(Walk *walk, BvhChild leaf, const Entrants *entrants) {
    const Group *group = walk->group;
    for (uint32_t i = 0; i < leaf.count; i++) {
        uint32_t index = group->bvh.order[leaf.first + i];
        Primitive primitive = group->primitives[index];
        if (primitive.form == FORM_INSTANCE) {
            enter_instance(walk->query, primitive, entrants);
        } else if (primitive.form != FORM_TRIANGLE) {
            intersect_solid(walk->query, primitive, entrants);
        } else {
            FOR_EACH_BIT (packet, entrants->packets & ~walk->has_shear)
                walk->shears[packet] = shear_along(&walk->rays[packet]);
            walk->has_shear |= entrants->packets;
            if (walk->instance) {
                primitive.object = walk->instance->object;
                primitive.sheer |= walk->instance->sheer;
            }
            intersect_triangle(walk->query, group->points, primitive, index, walk->rays,
                               walk->shears, entrants);
        }
    }
}

INLINE void set_pace(Walk *walk, int axis, size_t packet, Lanes origin, Lanes direction) {
    Lanes pace = reciprocal(direction);
    walk->pace[axis].packets[packet] = pace;
    walk->shift[axis].packets[packet] = -origin * pace;
}

INLINE void begin_walk(Walk *walk, PacketSet packets, Entrants *entrants) {
    entrants->packets = packets;
    FOR_EACH_BIT (packet, packets) {
        const Ray *ray = &walk->rays[packet];
        set_pace(walk, 0, packet, ray->origin.x, ray->direction.x);
        set_pace(walk, 1, packet, ray->origin.y, ray->direction.y);
        set_pace(walk, 2, packet, ray->origin.z, ray->direction.z);
        entrants->lanes[packet] = positive(ray->reach);
    }
    walk->has_shear = 0;
    walk->has_beam = count_rays(entrants) >= 4 * MIN_BEAM_RAYS;
    if (walk->has_beam)
        beam_around(&walk->beam, walk->rays, packets);
}

static void walk_group(Query *query, const Group *group, const Ray *rays, PacketSet packets,
                       const Primitive *instance) {
    Walk walk;
    walk.query = query;
    walk.group = group;
    walk.rays = rays;
    walk.instance = instance;
    Entrants entrants;
    begin_walk(&walk, packets, &entrants);

    Visit stack[BVH_MAX_DEPTH * BVH_WIDTH], *top = stack;
    for (const BvhNode *node = group->bvh.root; node && !query->job->failed;) {
        top = push_children(&walk, node, &entrants, top);
        for (node = NULL; !node && top > stack;) {
            Visit visit = *--top;
            admit(&walk, visit, &entrants);
            BvhChild child = visit.node->children[visit.slot];
            if (entrants.packets && child.is_leaf)
                visit_leaf(&walk, child, &entrants);
            else if (entrants.packets)
                node = child.node;
        }
    }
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
            &everyone);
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
