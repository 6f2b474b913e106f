#include "trace/world.h"

#include "scene/extent.h"
#include "trace/kernel.h"
#include "trace/mipmap.h"
#include "trace/object.h"
#include "trace/space.h"

enum {
    SHAPES_A_TASK = 512,
    MAX_CACHED_PRIMITIVES = 1 << 17,
    /* Up to this many triangles, copies of a mesh trace faster than instances and cost little. */
    MAX_COPIED_TRIANGLES = 1 << 15,
};

/* A mesh that many shapes share. */
typedef struct {
    size_t uses;
    const BvhNode *tree;
} SharedMesh;

typedef struct {
    Job *job;
    const Scene *scene;
    World *world;
    double rays;
    size_t triangles;      /* of the meshes, each counted once */
    SharedMesh *shared;    /* one for each of the scene's meshes */
    LeafList leaves;       /* the first are one for each shape */
    float *lone_triangles; /* their rows */
} WorldBuilder;

static bool is_instanced(const WorldBuilder *builder, const Shape *shape) {
    if (shape->kind != SHAPE_MESH)
        return false;
    size_t uses = builder->shared[shape->mesh].uses;
    size_t triangles = builder->scene->meshes.items[shape->mesh].triangle_count;
    return uses > 1 && uses * triangles > MAX_COPIED_TRIANGLES;
}

static Quad world_quad(const World *world, Vec3 point) {
    point = world_point(world, point);
    return (Quad){(float)point.x, (float)point.y, (float)point.z, 0};
}

static void set_lone_triangle(const WorldBuilder *builder, const Shape *shape, BvhChild *child) {
    float *rows = builder->lone_triangles + (size_t)shape->triangle * TRIANGLE_ROWS;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 own = builder->scene->triangles.items[shape->triangle].corners[corner];
        Quad point = world_quad(builder->world, affine_point(&shape->to_world, own));
        for (int axis = 0; axis < 3; axis++)
            rows[3 * corner + axis] = point[axis];
    }
    uint32_t number = surface_flags(builder->world, shape->material) << SURFACE_FLAGS_SHIFT;
    memcpy(&rows[TRIANGLE_NUMBER_ROW], &number, sizeof number);
    child->kind = CHILD_TRIANGLES;
    child->triangles = rows;
}

/* Planes stay outside the tree, and a copied mesh gets its leaves later. */
static Leaf leaf_for(const WorldBuilder *builder, uint32_t index) {
    const Shape *shape = &builder->scene->shapes.items[index];
    if (shape->kind == SHAPE_PLANE || (shape->kind == SHAPE_MESH && !is_instanced(builder, shape)))
        return (Leaf){.child.kind = CHILD_NONE};
    Bounds bounds = shape_bounds(builder->scene, shape);
    Leaf leaf = {{world_quad(builder->world, bounds.low), world_quad(builder->world, bounds.high)},
                 {.object = index,

                  .count = 1,
                  .kind = CHILD_OBJECT}};
    if (shape->kind == SHAPE_TRIANGLE)
        set_lone_triangle(builder, shape, &leaf.child);
    return leaf;
}

static void place_shapes(void *context, size_t begin, size_t end) {
    WorldBuilder *builder = context;
    for (size_t i = begin; i < end; i++) {
        const Shape *shape = &builder->scene->shapes.items[i];
        builder->world->objects[i] =
            object_for(builder->world, shape, is_instanced(builder, shape));
        builder->leaves.items[i] = leaf_for(builder, (uint32_t)i);
    }
}

/* Neighbouring rays that fall on few triangles want small leaves; rays that scatter, large ones. */
static uint32_t leaf_size_for(const WorldBuilder *builder) {
    double rays_each = builder->rays / (double)(builder->triangles + 1);
    return rays_each > 80 ? 4 : rays_each > 20 ? 8 : rays_each > 5 ? 12 : MAX_LEAF_TRIANGLES;
}

static bool add_mesh(const WorldBuilder *builder, MeshPlacement placement, Affine place,
                     LeafList *leaves) {
    for (int i = 0; i < 3; i++)
        placement.turn[i] = float3(place.rows[i]);
    placement.shift = float3(place.shift);
    return builder->world->kernel->add_mesh_leaves(builder->job, &placement, leaves);
}

static bool copy_mesh(WorldBuilder *builder, MeshPlacement placement) {
    const Shape *shape = &builder->scene->shapes.items[placement.object];
    Affine place = space_of_world(builder->world, &shape->to_world);
    Affine from_positions = affine_translation(builder->scene->meshes.items[shape->mesh].origin);
    return add_mesh(builder, placement, affine_compose(&place, &from_positions), &builder->leaves);
}

static bool share_mesh(WorldBuilder *builder, MeshPlacement placement) {
    Object *instance = &builder->world->objects[placement.object];
    SharedMesh *shared = &builder->shared[builder->scene->shapes.items[placement.object].mesh];
    if (!shared->tree) {
        double scale = 1 / space_of_shared_mesh(instance->mesh).rows[0].x;
        LeafList leaves = {0};
        if (add_mesh(builder, placement, affine_scaling(vec3(scale, scale, scale)), &leaves))
            shared->tree = builder->world->kernel->build_bvh(builder->job, &leaves);
        job_free(builder->job, leaves.items);
    }
    instance->tree = shared->tree;
    return instance->tree != NULL;
}

static bool place_planes_and_meshes(WorldBuilder *builder) {
    MeshPlacement placement = {.world = builder->world, .leaf_size = leaf_size_for(builder)};
    for (; placement.object < builder->scene->shapes.count; placement.object++) {
        const Object *object = &builder->world->objects[placement.object];
        bool placed = !builder->job->failed;
        if (object->geometry == GEOMETRY_PLANE)
            placed = list_push(builder->job, &builder->world->planes, placement.object);
        else if (object->geometry == GEOMETRY_INSTANCE)
            placed = share_mesh(builder, placement);
        else if (object->geometry == GEOMETRY_TRIANGLE && object->mesh)
            placed = copy_mesh(builder, placement);
        if (!placed)
            return false;
    }
    return true;
}

static bool build_tree(WorldBuilder *builder) {
    const Scene *scene = builder->scene;
    Job *job = builder->job;
    for (size_t i = 0; scene->meshes.count && i < scene->shapes.count && !job->failed; i++)
        if (scene->shapes.items[i].kind == SHAPE_MESH)
            builder->shared[scene->shapes.items[i].mesh].uses++;
    if (!list_reserve(job, &builder->leaves, scene->shapes.count))
        return false;
    builder->leaves.count = scene->shapes.count;
    if (job_parallel_ranges(job, scene->shapes.count, SHAPES_A_TASK, place_shapes, builder) &&
        place_planes_and_meshes(builder))
        builder->world->tree = builder->world->kernel->build_bvh(job, &builder->leaves);
    job_free(job, builder->leaves.items);
    return builder->world->tree != NULL;
}

bool world_build(Job *job, const Kernel *kernel, const Scene *scene, double rays, World *world) {
    if (scene->shapes.count >= MAX_OBJECTS)
        return job_fail(job, FAULT_LIMIT, NOWHERE, "raypost draws fewer than %d shapes",
                        MAX_OBJECTS);
    *world = (World){.scene = scene,
                     .physical = scene_is_physical(scene),
                     .kernel = kernel,
                     .objects = job_alloc(job, scene->shapes.count, sizeof(Object))};
    space_choose(job, world);
    size_t triangles = 0;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        world->has_vertex_colors |= scene->meshes.items[i].colors != NULL;
        triangles += scene->meshes.items[i].triangle_count;
    }
    world->outgrows_cache = triangles + scene->shapes.count > MAX_CACHED_PRIMITIVES;
    for (uint32_t i = 0; i < scene->materials.count; i++)
        world->flags |= surface_flags(world, i);
    WorldBuilder builder = {
        .job = job,
        .scene = scene,
        .world = world,
        .rays = rays,
        .triangles = triangles,
        .shared = job_calloc(job, scene->meshes.count, sizeof(SharedMesh)),
        .lone_triangles =
            job_calloc(job, scene->triangles.count * TRIANGLE_ROWS + SPARE_WORDS, sizeof(float)),
    };
    return world->objects && builder.shared && builder.lone_triangles && build_tree(&builder) &&
           mipmaps_build(job, world) && mipmaps_build_environment(job, world);
}
