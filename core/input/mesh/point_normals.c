#include "input/mesh/point_normals.h"

#include "input/mesh/builder.h"
#include "input/mesh/point_grid.h"

/* In a flat patch the variance across it is below this share of the whole, and that along its
 * narrower side is above it. */
#define FLATNESS 0.08

/* Sums over points, of 1, p and p times its transpose. */
typedef struct {
    double count;
    Vec3 sum, products[3];
} Moments;

typedef struct {
    const Vec3 *points;
    const PointList *chosen;
    PointGrid grid;
    uint32_t *cell_of_slot;
    LIST(Moments) cells;
    Float3 *normals;
    atomic_size_t flat_count;
} Fitting;

static void add_moments(Moments *total, const Moments *more) {
    total->count += more->count;
    total->sum = vec3_add(total->sum, more->sum);
    for (int row = 0; row < 3; row++)
        total->products[row] = vec3_add(total->products[row], more->products[row]);
}

/* They are measured in cells from one of the points, so a far-off cloud keeps its precision. */
static bool gather_moments(Job *job, Fitting *fitting) {
    const PointList *chosen = fitting->chosen;
    Vec3 origin = fitting->points[chosen->items[chosen->count / 2]];
    for (size_t i = 0, slot; i < chosen->count; i++) {
        Vec3 point = fitting->points[chosen->items[i]];
        Vec3 p = vec3_scale(vec3_sub(point, origin), 1 / fitting->grid.cell_size);
        if (point_grid_add(&fitting->grid, point, &slot)) {
            fitting->cell_of_slot[slot] = (uint32_t)fitting->cells.count;
            if (!list_push(job, &fitting->cells, (Moments){0}))
                return false;
        }
        add_moments(&fitting->cells.items[fitting->cell_of_slot[slot]],
                    &(Moments){1, p, {vec3_scale(p, p.x), vec3_scale(p, p.y), vec3_scale(p, p.z)}});
    }
    return true;
}

/* Over the eight cells that are nearest. */
static Affine covariance_around(const Fitting *fitting, Vec3 point) {
    Moments total = {0};
    for (int corner = 0; corner < 8; corner++) {
        Vec3 side = vec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
        uint64_t key;
        size_t slot = point_grid_find(
            &fitting->grid, vec3_add(point, vec3_scale(side, fitting->grid.cell_size / 2)), &key);
        if (fitting->grid.slots[slot])
            add_moments(&total, &fitting->cells.items[fitting->cell_of_slot[slot]]);
    }
    Affine covariance = {0};
    for (int row = 0; row < 3; row++)
        covariance.rows[row] =
            vec3_sub(total.products[row], vec3_scale(total.sum, total.sum.at[row] / total.count));
    return covariance;
}

static double trace_of(const Affine *matrix) {
    return matrix->rows[0].x + matrix->rows[1].y + matrix->rows[2].z;
}

/* The direction of least variance is the cofactors' greatest eigenvector. */
static bool fit_plane(const Affine *covariance, Vec3 *normal) {
    Affine cofactors = {0};
    int best = 0;
    for (int i = 0; i < 3; i++) {
        cofactors.rows[i] =
            vec3_cross(covariance->rows[(i + 1) % 3], covariance->rows[(i + 2) % 3]);
        best = cofactors.rows[i].at[i] > cofactors.rows[best].at[best] ? i : best;
    }
    *normal = vec3_unit(affine_direction(&cofactors, cofactors.rows[best]));
    double whole = trace_of(covariance);
    return vec3_dot(*normal, affine_direction(covariance, *normal)) < FLATNESS * whole &&
           trace_of(&cofactors) > FLATNESS * whole * whole;
}

static void fit_run(void *context, size_t begin, size_t end) {
    Fitting *fitting = context;
    size_t flat = 0;
    for (size_t i = begin; i < end; i++) {
        Affine covariance = covariance_around(fitting, fitting->points[fitting->chosen->items[i]]);
        Vec3 normal;
        flat += fit_plane(&covariance, &normal);
        fitting->normals[i] = float3(normal);
    }
    fitting->flat_count += flat;
}

bool points_fit_normals(Job *job, const Vec3 *points, const PointList *chosen, double reach,
                        Float3 *normals, bool *on_surface) {
    Fitting fitting = {points, chosen, .normals = normals};
    if (!point_grid_start(job, chosen->count, reach, &fitting.grid) ||
        !(fitting.cell_of_slot = job_alloc(job, fitting.grid.slot_count, sizeof(uint32_t))) ||
        !gather_moments(job, &fitting) ||
        !job_parallel_ranges(job, chosen->count, MESH_RUN / 4, fit_run, &fitting))
        return false;
    job_free(job, fitting.grid.slots);
    job_free(job, fitting.cell_of_slot);
    job_free(job, fitting.cells.items);
    *on_surface = 2 * fitting.flat_count > chosen->count;
    return true;
}
