#include "input/asset/detail.h"

#include "scene/extent.h"
#include "scene/frustum.h"

enum { TRIANGLES_MEASURED = 1 << 14, STEPS_AN_OCTAVE = 4, STEPS = 16 * STEPS_AN_OCTAVE };

/* This share of a material's area may be more stretched than the rest. Artists give hidden and
 * plain parts few texels, and those parts have no detail to lose. */
#define OUTLIERS 0.25

/* The area that lies at each step of pixels a unit of UV; the last step holds all above. */
typedef struct {
    float area[STEPS];
} Histogram;

static double picture_side(const Options *options) {
    double side = options->size ? options->size : fmax(options->width, options->height);
    return (side ? side : DEFAULT_SIDE) * (options->zoom.given ? fmax(options->zoom.value, 1) : 1);
}

/* The least of the model that fills the picture. From any side, its middle dimension shows. */
static double framed_width(const Scene *scene, const Options *options) {
    if (scene->has_specks)
        return 0; /* not known yet */
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->shapes.count; i++)
        bounds = bounds_join(bounds, shape_bounds(scene, &scene->shapes.items[i]));
    Vec3 size = bounds_size(bounds);
    double largest = fmax(size.x, fmax(size.y, size.z));
    double middle = vec3_middle(size);
    return options_give_angles(options) ? middle : fmax(middle, largest / 2);
}

static void measure(const Mesh *mesh, uint32_t triangle, const Affine *to_pixels,
                    Histogram *steps) {
    const uint32_t *at = mesh->triangles[triangle].at, *uv_at = mesh->uv_corners[triangle].at;
    Vec3 edges[3];
    double stretch = 1;
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3;
        edges[i] =
            affine_direction(to_pixels, vec3_sub(vec3_from_floats(mesh->positions[at[next]].at),
                                                 vec3_from_floats(mesh->positions[at[i]].at)));
        Uv from = mesh->uvs[uv_at[i]], to = mesh->uvs[uv_at[next]];
        double du = to.u - from.u, dv = to.v - from.v;
        stretch = fmax(stretch, vec3_dot(edges[i], edges[i]) / (du * du + dv * dv));
    }
    double step = fmin(round(log2(stretch) / 2 * STEPS_AN_OCTAVE), STEPS - 1);
    steps->area[(int)step] += (float)vec3_length(vec3_cross(edges[0], edges[1]));
}

static void measure_shapes(const Scene *scene, double pixels_per_unit, Histogram *histograms) {
    size_t total = 0;
    for (size_t i = 0; i < scene->shapes.count; i++)
        total += scene->meshes.items[scene->shapes.items[i].mesh].triangle_count;
    size_t stride = total / TRIANGLES_MEASURED | 1;
    Affine zoom = affine_scaling(vec3(pixels_per_unit, pixels_per_unit, pixels_per_unit));
    for (size_t i = 0; i < scene->shapes.count; i++) {
        const Shape *shape = &scene->shapes.items[i];
        const Mesh *mesh = &scene->meshes.items[shape->mesh];
        Affine to_pixels = affine_compose(&zoom, &shape->to_world);
        for (size_t t = 0; mesh->uvs && t < mesh->triangle_count; t += stride) {
            uint32_t own = mesh->materials ? mesh->materials[t] : NO_INDEX;
            if (mesh->uv_corners[t].at[0] != NO_INDEX)
                measure(mesh, (uint32_t)t, &to_pixels,
                        &histograms[own == NO_INDEX ? shape->material : own]);
        }
    }
}

static double most_but_outliers(const Histogram *histogram) {
    double total = 0, above = 0;
    for (int step = 0; step < STEPS; step++)
        total += histogram->area[step];
    int step = STEPS - 1;
    while (step > 0 && (above += histogram->area[step]) < OUTLIERS * total)
        step--;
    return step == STEPS - 1 ? INFINITY : exp2((double)step / STEPS_AN_OCTAVE);
}

double *pixels_per_uv(const Import *import, size_t count) {
    Job *job = import->job;
    const Scene *scene = import->scene;
    Histogram *histograms = job_calloc(job, count, sizeof *histograms);
    double *pixels = histograms ? job_alloc(job, count, sizeof *pixels) : NULL;
    /* A comparison needs every texel. */
    double width = import->lone_model && !scene->has_camera && !*import->options->against
                       ? framed_width(scene, import->options)
                       : 0;
    if (pixels && width > 0)
        measure_shapes(scene, FRAME_FILL * picture_side(import->options) / width, histograms);
    for (size_t i = 0; pixels && i < count; i++)
        pixels[i] = most_but_outliers(&histograms[i]);
    job_free(job, histograms);
    return pixels;
}

/* It is never below the picture's side, in case a small part fills the frame after all. */
uint32_t enough_side(const Import *import, const Texture *texture, double pixels_per_uv) {
    const float(*map)[3] = texture->transform;
    double area = fabs((double)map[0][0] * map[1][1] - (double)map[0][1] * map[1][0]);
    double longest = fmaxf(hypotf(map[0][0], map[1][0]), hypotf(map[0][1], map[1][1]));
    double side = pixels_per_uv * longest / area * M_SQRT1_2; /* so halving stops at the nearest */
    return texture->uv_set || texture->nearest || !(side < UINT16_MAX)
               ? 0
               : (uint32_t)fmin(fmax(side, picture_side(import->options)), UINT16_MAX);
}
