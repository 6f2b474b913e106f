/* A world to send rays into, in the scene's own coordinates. */
#pragma once

#include "../uploads.h"

#include "raypost.h"
#include "scene/prepare.h"
#include "trace/kernel/traverse.h"

static inline World world_on(const char *kernel, Job *job, Scene *scene, uint32_t size) {
    World world;
    assert_true(scene_prepare(job, scene, &(Options){0}));
    assert_true(world_build(job, kernel_choose(kernel), scene, 4.0 * size * size, &world));
    return world;
}

static inline World world_of(Job *job, Scene *scene, uint32_t size) {
    return world_on(KERNEL_NAME, job, scene, size);
}

static inline void set_ray(const World *world, Ray *rays, int index, Vec3 origin, Vec3 direction,
                           double t_max) {
    Ray *ray = &rays[index / LANES];
    int lane = index % LANES;
    origin = world_point(world, origin);
    direction = vec3_unit(direction);
    ray->origin.x[lane] = (float)origin.x;
    ray->origin.y[lane] = (float)origin.y;
    ray->origin.z[lane] = (float)origin.z;
    ray->direction.x[lane] = (float)direction.x;
    ray->direction.y[lane] = (float)direction.y;
    ray->direction.z[lane] = (float)direction.z;
    ray->t_max[lane] = (float)fmin(t_max * world->scale, 1e18);
}

static inline bool was_found(const Hit *hits, int index) {
    return bits_of(hits[index / LANES].found) >> index % LANES & 1;
}

static inline double distance_to(const World *world, const Hit *hits, int index) {
    return hits[index / LANES].distance[index % LANES] / world->scale;
}
