#include "trace/camera.h"

#include "trace/space.h"

ProjectiveCamera camera_for(const Job *job, const World *world, const View *view) {
    const Frustum *frustum = &view->frustum;
    Vec3 start = space_before_scene(job, world->scene, frustum, (double)view->width / view->height);
    double pixel = 2 * frustum->half_height / view->height;
    double travelled = frustum->orthographic ? 1 : vec3_length(vec3_sub(start, frustum->eye));
    return (ProjectiveCamera){.start = float3(world_point(world, start)),
                              .forward = float3(frustum->forward),
                              .right = float3(frustum->right),
                              .down = float3(vec3_scale(frustum->up, -1)),
                              .pixel_size = (float)(pixel * world->scale * travelled),
                              .pixel_growth = frustum->orthographic ? 0 : (float)pixel,
                              .center_x = (float)view->width / 2,
                              .center_y = (float)view->height / 2};
}
