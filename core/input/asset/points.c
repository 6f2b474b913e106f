#include "input/asset/points.h"

#include "input/mesh/point_normals.h"

enum { FEWEST_DOTS = 1 << 16, MOST_DOTS = 1 << 20, MOST_VISIBLE_BALLS = 1 << 14, USUAL_SIDE = 512 };

/* The bounds on a dot's radius, as shares of the usual distance between two points. */
#define LEAST_RADIUS 0.002
#define GREATEST_RADIUS 0.03

/* The radius as a share of the spacing: enough to close most gaps in a surface. */
#define COVERAGE 0.6

/* How far around a dot its normal is fitted, in radii. */
#define FITTED_REACH 4

typedef struct {
    size_t most;  /* more dots than this get a plainer shape */
    double scale; /* gives it the outline of a ball of radius 1 */
    uint32_t vertex_count, triangle_count;
    float vertices[12][3];
    uint8_t triangles[20][3];
} DotShape;

// clang-format off
#define PHI 1.618034F
static const DotShape BALLS[] = {
    {1 << 12, 0.58, 12, 20,
     {{-1, PHI, 0}, {1, PHI, 0}, {-1, -PHI, 0}, {1, -PHI, 0}, {0, -1, PHI}, {0, 1, PHI},
      {0, -1, -PHI}, {0, 1, -PHI}, {PHI, 0, -1}, {PHI, 0, 1}, {-PHI, 0, -1}, {-PHI, 0, 1}},
     {{0, 11, 5}, {0, 5, 1}, {0, 1, 7}, {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
      {11, 10, 2}, {10, 7, 6}, {7, 1, 8}, {3, 9, 4}, {3, 4, 2}, {3, 2, 6}, {3, 6, 8}, {3, 8, 9},
      {4, 9, 5}, {2, 4, 11}, {6, 2, 10}, {8, 6, 7}, {9, 8, 1}}},
    {1 << 15, 1.35, 6, 8,
     {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
     {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}},
    {SIZE_MAX, 0.95, 4, 4,
     {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
     {{0, 1, 2}, {0, 3, 1}, {0, 2, 3}, {1, 3, 2}}},
};

static const DotShape DISC = {
    SIZE_MAX, 1.9, 6, 4,
    {{1, 0, 0}, {0.5F, 0.866F, 0}, {-0.5F, 0.866F, 0},
     {-1, 0, 0}, {-0.5F, -0.866F, 0}, {0.5F, -0.866F, 0}},
    {{0, 2, 4}, {0, 1, 2}, {2, 3, 4}, {4, 5, 0}}};
// clang-format on

typedef struct {
    PointCloud cloud;
    PointList kept;
    Float3 *normals; /* one for each that is kept; they count only on a surface */
    bool on_surface;
    const DotShape *shape;
    double radius;
    MeshBuilder builder;
} Dots;

/* About one for each pixel, and no more than the limit on primitives allows. */
static size_t most_dots(const Import *import, size_t room) {
    const Options *options = import->options;
    double side = fmax(options->size, fmax(options->width, options->height));
    double pixels = pow(side ? side : USUAL_SIDE, 2), allowed = (double)room / DISC.triangle_count;
    return (size_t)fmax(fmin(fmin(pixels, MOST_DOTS), allowed), FEWEST_DOTS);
}

static bool choose_dots(Job *job, Dots *dots, size_t most) {
    const PointCloud *cloud = &dots->cloud;
    Spacing spacing;
    if (!points_spacing(job, cloud->positions, cloud->count, most, &spacing))
        return false;
    double far = spacing.far > 0 ? spacing.far : 1;
    dots->radius = fmin(fmax(COVERAGE * spacing.near, LEAST_RADIUS * far), GREATEST_RADIUS * far);

    /* Even a sparse cloud loses the dots that others would hide. */
    double cell = cloud->count > most ? dots->radius / COVERAGE : dots->radius / 2;
    if (!points_thin(job, cloud->positions, cloud->count, most, &cell, &dots->kept))
        return false;
    dots->radius = fmax(dots->radius, COVERAGE * cell);
    return true;
}

/* Many writers fill in normals of length 0. */
static bool take_normals(Dots *dots) {
    size_t usable = 0;
    for (size_t i = 0; dots->cloud.normals && i < dots->kept.count; i++) {
        bool bad = false;
        dots->normals[i] =
            usable_normal(vec3_from_floats(dots->cloud.normals[dots->kept.items[i]].at), &bad);
        usable += !bad;
    }
    return 2 * usable > dots->kept.count;
}

/* Balls too small to be seen as such would shade a surface like gravel. */
static bool orient_dots(Job *job, Dots *dots) {
    if (!(dots->normals = job_alloc(job, dots->kept.count, sizeof *dots->normals)))
        return false;
    dots->on_surface = take_normals(dots);
    return dots->on_surface || dots->kept.count <= MOST_VISIBLE_BALLS ||
           points_fit_normals(job, dots->cloud.positions, &dots->kept, FITTED_REACH * dots->radius,
                              dots->normals, &dots->on_surface);
}

static const DotShape *choose_shape(const Dots *dots) {
    const DotShape *ball = BALLS;
    while (dots->kept.count > ball->most ||
           (ball->most < SIZE_MAX && dots->kept.count * ball->triangle_count > dots->builder.room))
        ball++;
    return dots->on_surface ? &DISC : ball;
}

/* Its rows are two tangents and the normal. */
static Affine frame_about(Float3 given) {
    bool bad = false;
    Vec3 normal = vec3_from_floats(usable_normal(vec3_from_floats(given.at), &bad).at);
    if (bad)
        return affine_identity();
    Vec3 u = vec3_unit(vec3_cross(normal, fabs(normal.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    return (Affine){.rows = {u, vec3_cross(normal, u), normal}};
}

static void build_run(void *context, size_t begin, size_t end) {
    const Dots *dots = context;
    const DotShape *shape = dots->shape;
    const Mesh *mesh = &dots->builder.mesh;
    Affine frame = affine_identity();
    for (size_t dot = begin; dot < end; dot++) {
        uint32_t point = dots->kept.items[dot], first = (uint32_t)dot * shape->vertex_count;
        if (shape == &DISC)
            frame = frame_about(dots->normals[dot]);
        for (uint32_t v = 0; v < shape->vertex_count; v++) {
            Vec3 offset = affine_transposed(&frame, vec3_from_floats(shape->vertices[v]));
            dots->builder.vertices[first + v] = vec3_add(
                dots->cloud.positions[point], vec3_scale(offset, dots->radius * shape->scale));
            if (mesh->normals)
                mesh->normals[first + v] = float3(offset);
            if (mesh->colors)
                mesh->colors[first + v] = dots->cloud.colors[point];
        }
        for (uint32_t t = 0; t < shape->triangle_count; t++)
            for (int corner = 0; corner < 3; corner++)
                mesh->triangles[dot * shape->triangle_count + t].at[corner] =
                    first + shape->triangles[t][corner];
    }
}

static bool build_dots(Job *job, Dots *dots) {
    const DotShape *shape = dots->shape = choose_shape(dots);
    Mesh *mesh = &dots->builder.mesh;
    size_t vertices = dots->kept.count * shape->vertex_count;
    return builder_reserve(&dots->builder, vertices, dots->kept.count * shape->triangle_count) &&
           (shape == &DISC || (mesh->normals = job_alloc(job, vertices, sizeof(Float3)))) &&
           (!dots->cloud.colors || (mesh->colors = job_alloc(job, vertices, sizeof(uint32_t)))) &&
           job_parallel_ranges(job, dots->kept.count, MESH_RUN / 4, build_run, dots);
}

bool asset_add_points(Import *import, Asset *asset, PointCloud cloud, uint32_t *mesh) {
    Job *job = import->job;
    Dots dots = {cloud, .builder = asset_mesh_builder(import, asset)};
    *mesh = NO_INDEX;
    if (!choose_dots(job, &dots, most_dots(import, dots.builder.room)) ||
        (dots.kept.count && !(orient_dots(job, &dots) && build_dots(job, &dots) &&
                              asset_add_mesh(import, asset, &dots.builder, mesh))))
        return false;
    job_free(job, dots.kept.items);
    job_free(job, dots.normals);
    return true;
}

bool asset_show_vertices(Import *import, Asset *asset, MeshBuilder *builder) {
    PointCloud cloud = {builder->vertices, builder->vertex_count, builder->mesh.colors,
                        builder->mesh.normals};
    uint32_t mesh;
    if (!asset_add_points(import, asset, cloud, &mesh))
        return false;
    job_free(import->job, cloud.positions);
    job_free(import->job, cloud.colors);
    job_free(import->job, cloud.normals);
    return mesh == NO_INDEX || asset_add_instance(import, asset, mesh, NO_INDEX, affine_identity());
}
