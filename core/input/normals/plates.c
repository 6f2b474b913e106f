#include "input/normals/plates.h"

#include <string.h>

#include "input/mesh/draft.h"
#include "input/mesh/spans.h"

enum { MOST_TRIANGLES = 1 << 18, SAMPLES = 256, FEW_SLIVERS_IN = 32, NEIGHBOURS_TRIED = 8 };

static const double SLIVER_HEIGHT = 0.08;      /* as a share of the longest edge */
static const float COPLANAR_COSINE = 0.99996F; /* half a degree */

/* A triangle, and a node of a union-find forest whose roots hold the sums for their plates. */
typedef struct {
    Float3 normal;
    float area, longest_edge, height; /* the greatest height over a triangle's longest edge */
    uint32_t plate;
    uint32_t earlier[3]; /* the corner before each of its own at the same point, or NO_INDEX */
} Piece;

static Piece measure_piece(const Mesh *mesh, uint32_t triangle, double scale) {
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
        return (Piece){.plate = triangle};
    longest = sqrt(longest);
    return (Piece){float3(vec3_scale(cross, 1 / doubled)), doubled / 2, longest, doubled / longest,
                   .plate = triangle};
}

static bool has_slivers(const Mesh *mesh, double scale) {
    uint32_t step = mesh->triangle_count / SAMPLES | 1, samples = 0, slivers = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t += step, samples++) {
        Piece piece = measure_piece(mesh, t, scale);
        slivers += piece.height < SLIVER_HEIGHT * piece.longest_edge;
    }
    return slivers * FEW_SLIVERS_IN > samples;
}

static uint32_t find_plate(Piece *pieces, uint32_t at) {
    while (pieces[at].plate != at)
        at = pieces[at].plate = pieces[pieces[at].plate].plate;
    return at;
}

static void join_if_coplanar(Piece *pieces, uint32_t a, uint32_t b) {
    const float *m = pieces[a].normal.at, *n = pieces[b].normal.at;
    if (fabsf(m[0] * n[0] + m[1] * n[1] + m[2] * n[2]) < COPLANAR_COSINE)
        return;
    Piece *joining = &pieces[find_plate(pieces, a)], *plate = &pieces[find_plate(pieces, b)];
    if (joining == plate)
        return;
    joining->plate = plate->plate;
    plate->area += joining->area;
    plate->longest_edge = fmaxf(plate->longest_edge, joining->longest_edge);
    plate->height = fmaxf(plate->height, joining->height);
}

/* `latest` has, for each point, the last corner that was added there. */
static void add_piece(Piece *pieces, uint32_t triangle, Corners points, uint32_t *latest) {
    for (uint32_t place = 0; place < 3; place++) {
        uint32_t corner = pieces[triangle].earlier[place] = latest[points.at[place]];
        for (int tried = 0; corner != NO_INDEX && tried < NEIGHBOURS_TRIED; tried++) {
            join_if_coplanar(pieces, triangle, corner_triangle(corner));
            corner = pieces[corner_triangle(corner)].earlier[corner_place(corner)];
        }
        latest[points.at[place]] = corner_at(triangle, place);
    }
}

bool plates_weigh(Job *job, const Mesh *mesh, Welded welded, float **weights) {
    uint32_t count = mesh->triangle_count;
    double scale = 1 / vec3_length(bounds_size(mesh->bounds));
    *weights = NULL;
    if (count > MOST_TRIANGLES || !has_slivers(mesh, scale))
        return true;
    Piece *pieces = job_alloc(job, count, sizeof *pieces);
    uint32_t *latest = job_alloc(job, welded.point_count, sizeof *latest);
    if (!pieces || !latest || !(*weights = job_alloc(job, count, sizeof **weights)))
        return false;
    memset(latest, 0xff, welded.point_count * sizeof *latest);
    for (uint32_t t = 0; t < count; t++) {
        if (t % SPAN_SIZE == 0 && !job_continues(job))
            return false;
        pieces[t] = measure_piece(mesh, t, scale);
        add_piece(pieces, t, welded.triangles[t], latest);
    }
    for (uint32_t t = 0; t < count; t++) {
        const Piece *plate = &pieces[find_plate(pieces, t)];
        float width = fmaxf(plate->height, plate->area / plate->longest_edge);
        (*weights)[t] = width * width;
    }
    job_free(job, pieces);
    job_free(job, latest);
    return true;
}
