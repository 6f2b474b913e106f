#include "trace/world.h"

#include "scene/extent.h"
#include "trace/kernel.h"
#include "trace/mipmap.h"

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
    const Kernel *kernel;
    const Scene *scene;
    World *world;
    double rays;
    size_t triangles;      /* of the meshes, each counted once */
    SharedMesh *shared;    /* one for each of the scene's meshes */
    LeafList leaves;       /* the first are one for each shape */
    float *lone_triangles; /* their rows */
} Builder;

/* How far along the gaze the camera's rays can go before any of them meets the plane. The picture's
 * corners meet it first. */
static double depth_before_plane(const Shot *shot, const Shape *plane) {
    const View *view = &shot->view;
    Affine inverse = affine_inverse(&plane->to_world);
    Vec3 normal = inverse.rows[2];
    double height = affine_point(&inverse, view->eye).z;
    double descent = vec3_dot(normal, view->forward) * (height > 0 ? -1 : 1);
    double corner =
        view->half_height * (fabs(vec3_dot(normal, view->up)) +
                             fabs(vec3_dot(normal, view->right)) * shot->width / shot->height);
    double room = fabs(height) - (view->orthographic ? corner : 0);
    descent += view->orthographic ? 0 : corner;
    return room <= 0 ? 0 : descent > 0 ? room / descent : INFINITY;
}

/* A power of two, so that scaling by it rounds nothing. */
static double scale_to_one(double size) {
    return size > 0 ? exp2(-round(log2(size))) : 1;
}

/* Floats are finest near the origin, so it goes on the gaze, just before anything in view. */
static void choose_space(const Job *job, World *world, const Shot *shot) {
    const View *view = &shot->view;
    double size = bounds_are_empty(shot->bounds) ? 0 : vec3_length(bounds_size(shot->bounds));
    Vec3 to_center = vec3_sub(bounds_center(shot->bounds), view->eye);
    double clear = size > 0 ? vec3_dot(to_center, view->forward) - size / 2 : 0;
    for (size_t i = 0; clear > 0 && i < world->scene->shapes.count && !job->failed; i++)
        if (world->scene->shapes.items[i].kind == SHAPE_PLANE)
            clear = fmin(clear, depth_before_plane(shot, &world->scene->shapes.items[i]));
    world->origin = vec3_add(view->eye, vec3_scale(view->forward, fmax(clear - size / 8, 0)));
    world->scale = scale_to_one(size);
}

static Affine to_world_space(const World *world, const Affine *map) {
    Affine moved = {.shift = world_point(world, map->shift)};
    for (int i = 0; i < 3; i++)
        moved.rows[i] = vec3_scale(map->rows[i], world->scale);
    return moved;
}

static bool is_instanced(const Builder *builder, const Shape *shape) {
    if (shape->kind != SHAPE_MESH)
        return false;
    size_t uses = builder->shared[shape->mesh].uses;
    size_t triangles = builder->scene->meshes.items[shape->mesh].triangle_count;
    return uses > 1 && uses * triangles > MAX_COPIED_TRIANGLES;
}

static bool keeps_angles(const Affine *map) {
    double square = vec3_dot(map->rows[0], map->rows[0]), error = 0;
    for (int i = 0; i < 3; i++)
        error += fabs(vec3_dot(map->rows[i], map->rows[i]) - square) +
                 fabs(vec3_dot(map->rows[i], map->rows[(i + 1) % 3]));
    return error <= square * 1e-12;
}

static Form form_of(const Builder *builder, const Shape *shape) {
    static const Form forms[] = {[SHAPE_SPHERE] = FORM_ELLIPSOID,  [SHAPE_PLANE] = FORM_PLANE,
                                 [SHAPE_SQUARE] = FORM_SQUARE,     [SHAPE_CUBE] = FORM_CUBE,
                                 [SHAPE_CYLINDER] = FORM_CYLINDER, [SHAPE_TRIANGLE] = FORM_TRIANGLE,
                                 [SHAPE_MESH] = FORM_TRIANGLE};
    if (shape->kind == SHAPE_SPHERE && keeps_angles(&shape->to_world))
        return FORM_BALL;
    return is_instanced(builder, shape) ? FORM_INSTANCE : forms[shape->kind];
}

static void anchor_ball(Object *ball, const Affine *place) {
    double distance = vec3_length(place->shift), radius = vec3_length(place->rows[0]);
    Vec3 to_anchor = distance ? vec3_scale(place->shift, -radius / distance) : vec3(radius, 0, 0);
    ball->radius = float3(to_anchor);
    ball->anchor = float3(vec3_add(place->shift, to_anchor));
}

/* A shared mesh is kept at a size near 1, like the world. This leads back to its own space. */
static Affine from_shared_space(const Mesh *mesh) {
    double scale = 1 / scale_to_one(vec3_length(bounds_size(mesh->bounds)));
    Affine map = affine_scaling(vec3(scale, scale, scale));
    map.shift = mesh->origin;
    return map;
}

static void set_place(Object *object, Affine place) {
    for (int i = 0; i < 3; i++) {
        object->to_world[i] = float3(place.rows[i]);
        for (int j = 0; j < 3; j++)
            object->turned |= place.rows[i].at[j] != (i == j ? fabs(place.rows[0].x) : 0);
    }
    object->mirrored = affine_determinant(&place) < 0;
    if (object->form == FORM_INSTANCE) {
        Affine inner = from_shared_space(object->mesh);
        place = affine_compose(&place, &inner);
    }
    Affine inverse = affine_inverse(&place);
    for (int i = 0; i < 3; i++)
        object->to_local[i] = float3(inverse.rows[i]);
    if (object->form == FORM_BALL)
        anchor_ball(object, &place);
    else if (object->form != FORM_TRIANGLE)
        object->anchor = float3(place.shift);
}

static Object object_for(const Builder *builder, const Shape *shape) {
    Object object = {.form = form_of(builder, shape),
                     .material = shape->material,
                     .recolored = shape->recolored};
    if (shape->kind == SHAPE_CYLINDER)
        object.taper = (float)shape->taper;
    if (shape->kind == SHAPE_TRIANGLE)
        object.triangle = &builder->scene->triangles.items[shape->triangle];
    if (shape->kind == SHAPE_MESH)
        object.mesh = &builder->scene->meshes.items[shape->mesh];
    set_place(&object, to_world_space(builder->world, &shape->to_world));
    return object;
}

static Quad world_quad(const World *world, Vec3 point) {
    point = world_point(world, point);
    return (Quad){(float)point.x, (float)point.y, (float)point.z, 0};
}

static void set_lone_triangle(const Builder *builder, const Shape *shape, BvhChild *child) {
    float *rows = builder->lone_triangles + (size_t)shape->triangle * TRIANGLE_ROWS;
    for (int corner = 0; corner < 3; corner++) {
        Vec3 own = builder->scene->triangles.items[shape->triangle].corners[corner];
        Quad point = world_quad(builder->world, affine_point(&shape->to_world, own));
        for (int axis = 0; axis < 3; axis++)
            rows[3 * corner + axis] = point[axis];
    }
    child->kind = CHILD_TRIANGLES;
    child->triangles = rows;
}

/* Planes stay outside the tree, and a copied mesh gets its leaves later. */
static Leaf leaf_for(const Builder *builder, uint32_t index) {
    const Shape *shape = &builder->scene->shapes.items[index];
    if (shape->kind == SHAPE_PLANE || (shape->kind == SHAPE_MESH && !is_instanced(builder, shape)))
        return (Leaf){.child.kind = CHILD_NONE};
    Bounds bounds = shape_bounds(builder->scene, shape);
    Leaf leaf = {{world_quad(builder->world, bounds.low), world_quad(builder->world, bounds.high)},
                 {.object = index,
                  .sheer = material_is_sheer(&builder->scene->materials.items[shape->material]),
                  .count = 1,
                  .kind = CHILD_OBJECT}};
    if (shape->kind == SHAPE_TRIANGLE)
        set_lone_triangle(builder, shape, &leaf.child);
    return leaf;
}

static void place_shapes(void *context, size_t begin, size_t end) {
    Builder *builder = context;
    for (size_t i = begin; i < end; i++) {
        builder->world->objects[i] = object_for(builder, &builder->scene->shapes.items[i]);
        builder->leaves.items[i] = leaf_for(builder, (uint32_t)i);
    }
}

/* Neighbouring rays that fall on few triangles want small leaves; rays that scatter, large ones. */
static uint32_t leaf_size_for(const Builder *builder) {
    double rays_each = builder->rays / (double)(builder->triangles + 1);
    return rays_each > 40 ? 4 : rays_each > 20 ? 8 : MAX_LEAF_TRIANGLES;
}

static bool add_mesh(const Builder *builder, MeshPlacing placing, Affine place, LeafList *leaves) {
    for (int i = 0; i < 3; i++)
        placing.turn[i] = float3(place.rows[i]);
    placing.shift = float3(place.shift);
    return builder->kernel->add_mesh_leaves(builder->job, &placing, leaves);
}

static bool copy_mesh(Builder *builder, MeshPlacing placing) {
    const Shape *shape = &builder->scene->shapes.items[placing.object];
    Affine place = to_world_space(builder->world, &shape->to_world);
    Affine from_positions = affine_translation(builder->scene->meshes.items[shape->mesh].origin);
    return add_mesh(builder, placing, affine_compose(&place, &from_positions), &builder->leaves);
}

static bool share_mesh(Builder *builder, MeshPlacing placing) {
    Object *instance = &builder->world->objects[placing.object];
    SharedMesh *shared = &builder->shared[builder->scene->shapes.items[placing.object].mesh];
    if (!shared->tree) {
        double scale = 1 / from_shared_space(instance->mesh).rows[0].x;
        LeafList leaves = {0};
        if (add_mesh(builder, placing, affine_scaling(vec3(scale, scale, scale)), &leaves))
            shared->tree = builder->kernel->build_bvh(builder->job, &leaves);
        job_free(builder->job, leaves.items);
    }
    instance->tree = shared->tree;
    return instance->tree != NULL;
}

static bool place_planes_and_meshes(Builder *builder) {
    MeshPlacing placing = {.world = builder->world, .leaf_size = leaf_size_for(builder)};
    for (; placing.object < builder->scene->shapes.count; placing.object++) {
        const Object *object = &builder->world->objects[placing.object];
        bool placed = !builder->job->failed;
        if (object->form == FORM_PLANE)
            placed = list_push(builder->job, &builder->world->planes, placing.object);
        else if (object->form == FORM_INSTANCE)
            placed = share_mesh(builder, placing);
        else if (object->form == FORM_TRIANGLE && object->mesh)
            placed = copy_mesh(builder, placing);
        if (!placed)
            return false;
    }
    return true;
}

static bool build_tree(Builder *builder) {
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
        builder->world->tree = builder->kernel->build_bvh(job, &builder->leaves);
    job_free(job, builder->leaves.items);
    return builder->world->tree != NULL;
}

bool world_build(Job *job, const Kernel *kernel, const Scene *scene, const Shot *shot,
                 World *world) {
    if (scene->shapes.count >= MAX_OBJECTS)
        return job_fail(job, FAULT_LIMIT, NOWHERE, "raypost draws fewer than %d shapes",
                        MAX_OBJECTS);
    *world = (World){.scene = scene,
                     .linear_light = shot->has_studio,
                     .objects = job_alloc(job, scene->shapes.count, sizeof(Object))};
    choose_space(job, world, shot);
    size_t triangles = 0;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        world->painted |= scene->meshes.items[i].colors != NULL;
        triangles += scene->meshes.items[i].triangle_count;
    }
    world->outgrows_cache = triangles + scene->shapes.count > MAX_CACHED_PRIMITIVES;
    for (size_t i = 0; i < scene->materials.count; i++)
        world->sheer |= material_is_sheer(&scene->materials.items[i]);
    Builder builder = {
        .job = job,
        .kernel = kernel,
        .scene = scene,
        .world = world,
        .rays = (double)shot->width * shot->height * (shot->has_studio ? 1 : shot->samples),
        .triangles = triangles,
        .shared = job_calloc(job, scene->meshes.count, sizeof(SharedMesh)),
        .lone_triangles =
            job_calloc(job, scene->triangles.count * TRIANGLE_ROWS + SPARE_WORDS, sizeof(float)),
    };
    return world->objects && builder.shared && builder.lone_triangles && build_tree(&builder) &&
           mipmaps_build(job, kernel, shot, world);
}
