#include "input/mesh/coplanar.h"

#include <string.h>

#include "input/mesh/one_ring.h"

enum { MOST_TRIANGLES = 1 << 18, SAMPLES = 256, FEW_SLIVERS_IN = 32, NEIGHBOURS_TRIED = 8 };

static const double SLIVER_HEIGHT = 0.08;      /* as a share of the longest edge */
static const float COPLANAR_COSINE = 0.99996F; /* half a degree */

/* A triangle, and a node of a union-find forest whose roots hold the sums for their regions. */
typedef struct {
    Float3 normal;
    float area, longest_edge, height; /* the greatest height over a triangle's longest edge */
    uint32_t region;
    uint32_t earlier[3]; /* the corner before each of its own at the same point, or NO_INDEX */
} RegionFace;

static RegionFace measure_face(const Mesh *mesh, uint32_t triangle, double scale) {
    Vec3 corners[3], edges[3];
    double longest = 0;
    for (int i = 0; i < 3; i++)
        corners[i] = vec3_from_floats(mesh->positions[mesh->triangles[triangle].at[i]].at);
    for (int i = 0; i < 3; i++) {
        edges[i] = vec3_scale(vec3_sub(corners[(i + 1) % 3], corners[i]), scale);
        double squared = vec3_dot(edges[i], edges[i]);
        longest = squared > longest ? squared : longest;
    }
    Vec3 cross = vec3_cross(edges[0], edges[1]);
    double doubled = vec3_length(cross);
    if (!(doubled > 0))
        return (RegionFace){.region = triangle};
    longest = sqrt(longest);
    return (RegionFace){float3(vec3_scale(cross, 1 / doubled)), doubled / 2, longest,
                        doubled / longest, .region = triangle};
}

static bool looks_like_cad(const Mesh *mesh, double scale) {
    double broad = scale * largest_circle(mesh) * half_angle_sine(BROAD_CREASE_COSINE);
    uint32_t step = mesh->triangle_count / SAMPLES | 1, samples = 0, slivers = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t += step, samples++) {
        RegionFace face = measure_face(mesh, t, scale);
        if (face.longest_edge > broad)
            return true;
        slivers += face.height < SLIVER_HEIGHT * face.longest_edge;
    }
    return slivers * FEW_SLIVERS_IN > samples;
}

static uint32_t find_region(RegionFace *faces, uint32_t at) {
    while (faces[at].region != at)
        at = faces[at].region = faces[faces[at].region].region;
    return at;
}

static void join_if_coplanar(RegionFace *faces, uint32_t a, uint32_t b) {
    const float *m = faces[a].normal.at, *n = faces[b].normal.at;
    if (fabsf(m[0] * n[0] + m[1] * n[1] + m[2] * n[2]) < COPLANAR_COSINE)
        return;
    RegionFace *joining = &faces[find_region(faces, a)], *region = &faces[find_region(faces, b)];
    if (joining == region)
        return;
    joining->region = region->region;
    region->area += joining->area;
    region->longest_edge = fmaxf(region->longest_edge, joining->longest_edge);
    region->height = fmaxf(region->height, joining->height);
}

/* `latest` has, for each point, the last corner that was added there. */
static void add_face(RegionFace *faces, uint32_t triangle, Corners points, uint32_t *latest) {
    for (uint32_t place = 0; place < 3; place++) {
        uint32_t corner = faces[triangle].earlier[place] = latest[points.at[place]];
        for (int tried = 0; corner != NO_INDEX && tried < NEIGHBOURS_TRIED; tried++) {
            join_if_coplanar(faces, triangle, corner_triangle(corner));
            corner = faces[corner_triangle(corner)].earlier[corner_place(corner)];
        }
        latest[points.at[place]] = corner_at(triangle, place);
    }
}

bool coplanar_weights(Job *job, const Mesh *mesh, Welded welded, float **weights) {
    uint32_t count = mesh->triangle_count;
    double scale = 1 / vec3_length(bounds_size(mesh->bounds));
    *weights = NULL;
    if (count > MOST_TRIANGLES || !looks_like_cad(mesh, scale))
        return true;
    RegionFace *faces = job_alloc(job, count, sizeof *faces);
    uint32_t *latest = job_alloc(job, welded.point_count, sizeof *latest);
    if (!faces || !latest || !(*weights = job_alloc(job, count, sizeof **weights)))
        return false;
    memset(latest, 0xff, welded.point_count * sizeof *latest);
    for (uint32_t t = 0; t < count; t++) {
        if (t % MESH_RUN == 0 && !job_continues(job))
            return false;
        faces[t] = measure_face(mesh, t, scale);
        add_face(faces, t, welded.triangles[t], latest);
    }
    for (uint32_t t = 0; t < count; t++) {
        const RegionFace *region = &faces[find_region(faces, t)];
        float width = fmaxf(region->height, region->area / region->longest_edge);
        (*weights)[t] = width * width;
    }
    job_free(job, faces);
    job_free(job, latest);
    return true;
}
