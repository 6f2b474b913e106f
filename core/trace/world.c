#include "trace/world.h"

#include "scene/extent.h"
#include "trace/group.h"
#include "trace/kernel.h"
#include "trace/mipmap.h"

enum {
    SHAPES_A_TASK = 512,
    /* Up to this many triangles, copies of a mesh trace faster than instances and cost little. */
    MAX_COPIED_TRIANGLES = 1 << 15,
};

/* A mesh that many shapes share. */
typedef struct {
    size_t uses;
    Group group;
    Affine from_group; /* to the mesh's own space */
} SharedMesh;

typedef struct {
    Job *job;
    const Kernel *kernel;
    const Scene *scene;
    World *world;
    double rays;
    SharedMesh *shared; /* one for each of the scene's meshes */
    uint32_t *first_points;
    GroupDraft top;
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

/* Floats are finest near the origin, so it goes on the gaze, just before anything in view. */
static void choose_space(World *world, const Shot *shot) {
    const View *view = &shot->view;
    double size = bounds_are_empty(shot->bounds) ? 0 : vec3_length(bounds_size(shot->bounds));
    Vec3 to_center = vec3_sub(bounds_center(shot->bounds), view->eye);
    double clear = size > 0 ? vec3_dot(to_center, view->forward) - size / 2 : 0;
    for (size_t i = 0; clear > 0 && i < world->scene->shapes.count; i++)
        if (world->scene->shapes.items[i].kind == SHAPE_PLANE)
            clear = fmin(clear, depth_before_plane(shot, &world->scene->shapes.items[i]));
    world->origin = vec3_add(view->eye, vec3_scale(view->forward, fmax(clear - size / 8, 0)));
    world->scale = size > 0 ? exp2(-round(log2(size))) : 1;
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

static void set_place(Object *object, const Affine *place) {
    Affine inverse = affine_inverse(place);
    for (int i = 0; i < 3; i++) {
        object->to_world[i] = float3(place->rows[i]);
        object->to_local[i] = float3(inverse.rows[i]);
        for (int j = 0; j < 3; j++)
            object->turned |= place->rows[i].at[j] != (i == j ? fabs(place->rows[0].x) : 0);
    }
    if (object->form == FORM_BALL)
        anchor_ball(object, place);
    else if (object->form == FORM_TRIANGLE)
        object->mirrored = affine_determinant(place) < 0;
    else
        object->anchor = float3(place->shift);
}

static Object object_for(const Builder *builder, const Shape *shape) {
    Object object = {.form = form_of(builder, shape),
                     .material = shape->material,
                     .recolored = shape->recolored,
                     .group = &builder->world->top};
    Affine place = to_world_space(builder->world, &shape->to_world);
    if (shape->kind == SHAPE_CYLINDER)
        object.taper = (float)shape->taper;
    if (shape->kind == SHAPE_MESH)
        object.mesh = &builder->scene->meshes.items[shape->mesh];
    if (object.form == FORM_INSTANCE) {
        object.group = &builder->shared[shape->mesh].group;
        place = affine_compose(&place, &builder->shared[shape->mesh].from_group);
    }
    set_place(&object, &place);
    return object;
}

static void place_lone_triangle(Builder *builder, size_t index, Primitive primitive) {
    const Shape *shape = &builder->scene->shapes.items[index];
    const Vec3 *corners = builder->scene->triangles.items[shape->triangle].corners;
    for (uint32_t i = 0; i < 3; i++) {
        primitive.corners[i] = builder->first_points[index] + i;
        builder->world->top.points[primitive.corners[i]] =
            quad_of(world_point(builder->world, affine_point(&shape->to_world, corners[i])));
    }
    group_set_triangle(&builder->top, builder->world->objects[index].first_primitive, primitive);
}

/* Makes each shape's object, and its primitive if it has just one. */
static void place_shapes(void *context, size_t begin, size_t end) {
    Builder *builder = context;
    const Scene *scene = builder->scene;
    for (size_t i = begin; i < end; i++) {
        const Shape *shape = &scene->shapes.items[i];
        Object *object = &builder->world->objects[i];
        uint32_t slot = object->first_primitive;
        *object = object_for(builder, shape);
        object->first_primitive = object->form == FORM_INSTANCE ? 0 : slot;
        Primitive primitive = {.object = (uint32_t)i,
                               .form = object->form,
                               .sheer =
                                   material_is_sheer(&scene->materials.items[shape->material])};
        if (shape->kind == SHAPE_TRIANGLE) {
            place_lone_triangle(builder, i, primitive);
        } else if (object->form != FORM_TRIANGLE && object->form != FORM_PLANE) {
            Bounds bounds = shape_bounds(scene, shape);
            bounds.low = world_point(builder->world, bounds.low);
            bounds.high = world_point(builder->world, bounds.high);
            group_set_solid(&builder->top, slot, primitive, bounds);
        }
    }
}

/* Gives each shape its run of points and primitives in the top group. */
static bool share_out_slots(Builder *builder) {
    const Scene *scene = builder->scene;
    size_t points = 0, primitives = 0;
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        builder->first_points[i] = (uint32_t)points;
        builder->world->objects[i].first_primitive = (uint32_t)primitives;
        if (shape->kind == SHAPE_PLANE) {
            if (!list_push(builder->job, &builder->world->planes, (uint32_t)i))
                return false;
        } else if (shape->kind == SHAPE_MESH && !is_instanced(builder, shape)) {
            points += scene->meshes.items[shape->mesh].position_count;
            primitives += scene->meshes.items[shape->mesh].triangle_count;
        } else {
            points += shape->kind == SHAPE_TRIANGLE ? 3 : 0;
            primitives++;
        }
    }
    return group_begin(builder->job, &builder->world->top, points, primitives, &builder->top);
}

static bool copy_mesh(Builder *builder, uint32_t index) {
    const Object *object = &builder->world->objects[index];
    Affine place = to_world_space(builder->world, &builder->scene->shapes.items[index].to_world);
    Affine from_positions = affine_translation(object->mesh->origin);
    MeshSlot slot = {affine_compose(&place, &from_positions), builder->first_points[index], object,
                     index};
    return group_set_mesh(builder->job, &builder->top, builder->scene, &slot);
}

/* A shared mesh is kept at a size near 1, like the world. */
static double shared_mesh_scale(const Mesh *mesh) {
    double size = vec3_length(bounds_size(mesh->bounds));
    return size > 0 ? exp2(round(log2(size))) : 1;
}

static bool build_shared_mesh(Builder *builder, const Shape *shape) {
    SharedMesh *shared = &builder->shared[shape->mesh];
    const Mesh *mesh = &builder->scene->meshes.items[shape->mesh];
    double scale = shared_mesh_scale(mesh);
    shared->from_group = affine_scaling(vec3(scale, scale, scale));
    Object any_instance = {.mesh = mesh, .material = shape->material};
    MeshSlot slot = {.place = affine_inverse(&shared->from_group), .object = &any_instance};
    shared->from_group.shift = mesh->origin;
    GroupDraft draft;
    return group_begin(builder->job, &shared->group, mesh->position_count, mesh->triangle_count,
                       &draft) &&
           group_set_mesh(builder->job, &draft, builder->scene, &slot) &&
           group_end(builder->job, builder->kernel, &draft, builder->rays);
}

static bool build_shared_meshes(Builder *builder) {
    const Shape *shapes = builder->scene->shapes.items;
    size_t count = builder->scene->shapes.count;
    for (size_t i = 0; builder->scene->meshes.count && i < count; i++)
        if (shapes[i].kind == SHAPE_MESH)
            builder->shared[shapes[i].mesh].uses++;
    for (size_t i = 0; builder->scene->meshes.count && i < count; i++)
        if (is_instanced(builder, &shapes[i]) && !builder->shared[shapes[i].mesh].group.bvh.root &&
            !build_shared_mesh(builder, &shapes[i]))
            return false;
    return true;
}

static bool build_top(Builder *builder) {
    size_t count = builder->scene->shapes.count;
    if (!share_out_slots(builder) ||
        !job_parallel_ranges(builder->job, count, SHAPES_A_TASK, place_shapes, builder))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = &builder->scene->shapes.items[i];
        if (shape->kind == SHAPE_MESH && !is_instanced(builder, shape) && !copy_mesh(builder, i))
            return false;
    }
    job_free(builder->job, builder->first_points);
    return group_end(builder->job, builder->kernel, &builder->top, builder->rays);
}

bool world_build(Job *job, const Kernel *kernel, const Scene *scene, const Shot *shot,
                 World *world) {
    if (scene->shapes.count > MAX_OBJECTS)
        return job_fail(job, FAULT_LIMIT, NOWHERE, "raypost draws at most %d shapes", MAX_OBJECTS);
    *world = (World){.scene = scene,
                     .linear_light = shot->has_studio,
                     .objects = job_alloc(job, scene->shapes.count, sizeof(Object))};
    choose_space(world, shot);
    for (size_t i = 0; i < scene->meshes.count; i++)
        world->painted |= scene->meshes.items[i].colors != NULL;
    Builder builder = {
        .job = job,
        .kernel = kernel,
        .scene = scene,
        .world = world,
        .rays =
            (double)shot->width * shot->height * shot->samples * (1 + (double)shot->light_count),
        .shared = job_calloc(job, scene->meshes.count, sizeof(SharedMesh)),
        .first_points = job_alloc(job, scene->shapes.count, sizeof(uint32_t)),
    };
    return world->objects && builder.shared && builder.first_points &&
           build_shared_meshes(&builder) && build_top(&builder) &&
           mipmaps_build(job, kernel, shot, world);
}
