/* A photographer's studio, as the camera sees it: x is to its right, y above and z behind it. All
 * its light is white, so that colours keep their hue. */
#include "bake/bake.h"
#include "base/memory.h"
#include "image/rgbe.h"

/* The room is level for a camera that looks down by this many degrees, as the default one does. */
static const double CAMERA_PITCH = 25;

typedef struct {
    Vec3 direction;
    double half_width, half_height; /* in degrees */
    double radiance;
} SoftBox;

/* The default camera sees a box's top, front and right side, and each gets a tone of its own. The
 * side's light grazes it, so that what is cut into it shows. */
static const SoftBox SOFT_BOXES[] = {
    {{{-0.64, 0.44, 0.63}}, 15, 20, 7.3},  /* key */
    {{{0.86, 0.40, -0.30}}, 8, 20, 4.4},   /* side */
    {{{0.62, -0.06, 0.78}}, 5, 26, 1.0},   /* fill */
    {{{-0.84, -0.08, -0.54}}, 6, 24, 1.4}, /* rim */
    {{{-0.12, 0.88, -0.46}}, 26, 11, 0.9}, /* overhead */
};

static double smooth_step(double from, double to, double value) {
    double share = fmin(fmax((value - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

/* A box is brightest in its middle, and has soft edges. */
static double soft_box_towards(const SoftBox *box, Vec3 up, Vec3 direction) {
    Vec3 axis = vec3_unit(box->direction), across = vec3_unit(vec3_cross(up, axis));
    double depth = vec3_dot(direction, axis);
    if (depth <= 0)
        return 0;
    double x = vec3_dot(direction, across) / depth / tan(radians(box->half_width));
    double y =
        vec3_dot(direction, vec3_cross(axis, across)) / depth / tan(radians(box->half_height));
    double outline = pow(pow(x, 6) + pow(y, 6), 1 / 6.0);
    return box->radiance * smooth_step(1.1, 0.85, outline) * (1.15 - 0.25 * (x * x + y * y));
}

/* A pale floor that the key light pools on, darker walls, and a lighter ceiling. The horizon
 * between them gives metal its shape. The room is brightest behind the subject, which lights little
 * that the camera sees, but is what most faces mirror: without that, the tone map would crush dark
 * colours. */
static double room_towards(Vec3 up, Vec3 direction) {
    double height = vec3_dot(direction, up), behind = smooth_step(0.35, -0.6, direction.z);
    double wall = 0.11 + 0.16 * smooth_step(0, 0.9, height) + 0.22 * behind +
                  0.08 * smooth_step(0.2, 1, direction.z);
    double floor = (0.18 + 0.55 * behind) * (1 - 0.35 * direction.x);
    return floor + (wall - floor) * smooth_step(-0.16, 0.06, height);
}

static double studio_towards(Vec3 direction) {
    Vec3 up = vec3(0, cos(radians(CAMERA_PITCH)), sin(radians(CAMERA_PITCH)));
    double radiance = room_towards(up, direction);
    for (size_t i = 0; i < COUNT_OF(SOFT_BOXES); i++)
        radiance += soft_box_towards(&SOFT_BOXES[i], up, direction);
    return radiance;
}

bool bake_studio(Job *job, Environment *studio) {
    Image image = {.width = ENVIRONMENT_WIDTH, .height = ENVIRONMENT_WIDTH / 2, .rgbe = true};
    image.texels = job_alloc(job, (size_t)image.width * image.height, sizeof *image.texels);
    for (uint32_t y = 0; image.texels && y < image.height; y++)
        for (uint32_t x = 0; x < image.width; x++)
            image.texels[y * image.width + x] = rgbe_pack(
                quad_all((float)studio_towards(environment_direction(x, y, image.width))));
    return image.texels && environment_build(job, &image, studio);
}
