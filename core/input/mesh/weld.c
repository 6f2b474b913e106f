#include "input/mesh/weld.h"

#include <string.h>

#include "base/hash.h"
#include "input/mesh/builder.h"

enum { EDGE_SAMPLES = 256, BATCH = 64 };

typedef struct {
    const Mesh *mesh;
    double cells_per_unit;
    uint64_t seed;
    _Atomic uint32_t *slots; /* a vertex's number plus one, or 0 */
    size_t slot_mask;
    uint32_t *points; /* for each vertex: first some vertex at its point, then the point's number */
    atomic_bool found_twins;
    Corners *triangles;
} Welding;

typedef struct {
    uint64_t x, y, z;
} Cell;

/* Vertices in one cell of a grid count as one, since the two sides of a seam often differ by a
 * rounding error. A cell is far smaller than both the model and its edges. */
static double cell_size(const Mesh *mesh) {
    double width = vec3_length(bounds_size(mesh->bounds)), size = width * 0x1p-18;
    size_t step = mesh->triangle_count / EDGE_SAMPLES + 1;
    for (size_t t = 0; t < mesh->triangle_count; t += step) {
        const uint32_t *at = mesh->triangles[t].at;
        double edge = vec3_length(vec3_sub(vec3_from_floats(mesh->positions[at[0]].at),
                                           vec3_from_floats(mesh->positions[at[1]].at)));
        if (edge > width * 0x1p-40 && edge / 32 < size)
            size = edge / 32;
    }
    return size > 0 ? size : 1;
}

/* The bits of the nearest whole number, which the addition rounds to. */
static uint64_t cell_along(float coordinate, double cells_per_unit) {
    double rounded = coordinate * cells_per_unit + 0x1.8p52;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return bits;
}

static inline Cell cell_of(const Welding *welding, uint32_t vertex) {
    const float *at = welding->mesh->positions[vertex].at;
    double scale = welding->cells_per_unit;
    return (Cell){cell_along(at[0], scale), cell_along(at[1], scale), cell_along(at[2], scale)};
}

/* The first vertex to have entered the table from this one's cell. */
static uint32_t enter(const Welding *welding, uint32_t vertex, size_t at) {
    for (;; at++) {
        uint32_t entry = 0;
        if (atomic_compare_exchange_strong_explicit(&welding->slots[at & welding->slot_mask],
                                                    &entry, vertex + 1, memory_order_relaxed,
                                                    memory_order_relaxed))
            return vertex;
        Cell own = cell_of(welding, vertex), other = cell_of(welding, entry - 1);
        if (((own.x ^ other.x) | (own.y ^ other.y) | (own.z ^ other.z)) == 0)
            return entry - 1;
    }
}

static void enter_run(void *context, size_t begin, size_t end) {
    Welding *welding = context;
    bool found_twins = false;
    for (uint32_t first = begin; first < end; first += BATCH) {
        uint32_t count = end - first < BATCH ? end - first : BATCH;
        size_t starts[BATCH];
        for (uint32_t i = 0; i < count; i++) {
            Cell cell = cell_of(welding, first + i);
            starts[i] = hash_mix(hash_mix(hash_mix(welding->seed, cell.x), cell.y), cell.z);
            __builtin_prefetch(&welding->slots[starts[i] & welding->slot_mask], 1);
        }
        for (uint32_t i = 0; i < count; i++) {
            welding->points[first + i] = enter(welding, first + i, starts[i]);
            found_twins |= welding->points[first + i] != first + i;
        }
    }
    if (found_twins)
        welding->found_twins = true;
}

static void clear_run(void *context, size_t begin, size_t end) {
    Welding *welding = context;
    memset(welding->slots + begin, 0, (end - begin) * sizeof *welding->slots);
}

/* Points are numbered in the order of their first vertices, whichever worker entered which. */
static bool number_points(Job *job, Welding *welding, uint32_t *point_count) {
    uint32_t vertices = welding->mesh->position_count, count = 0;
    uint32_t *numbers = memset(welding->slots, 0xff, vertices * sizeof *numbers);
    for (uint32_t v = 0; v < vertices; v++) {
        if (v % MESH_RUN == 0 && !job_continues(job))
            return false;
        uint32_t *number = &numbers[welding->points[v]];
        bool first = *number == NO_INDEX;
        welding->points[v] = *number = first ? count : *number;
        count += first;
    }
    *point_count = count;
    return true;
}

static void renumber_run(void *context, size_t begin, size_t end) {
    Welding *welding = context;
    for (uint32_t t = begin; t < end; t++)
        welding->triangles[t] = corners_through(welding->points, welding->mesh->triangles[t]);
}

bool weld(Job *job, const Mesh *mesh, Welded *welded) {
    size_t slot_count = 16;
    while (slot_count < (size_t)mesh->position_count * 2)
        slot_count *= 2;
    Welding welding = {
        .mesh = mesh, .cells_per_unit = 1 / cell_size(mesh), .slot_mask = slot_count - 1};
    welding.seed = hash_seed(&welding);
    if (!(welding.slots = job_alloc(job, slot_count, sizeof *welding.slots)) ||
        !(welding.points = job_alloc(job, mesh->position_count, sizeof *welding.points)) ||
        !job_parallel_ranges(job, slot_count, MESH_RUN, clear_run, &welding) ||
        !job_parallel_ranges(job, mesh->position_count, MESH_RUN, enter_run, &welding))
        return false;

    *welded = (Welded){mesh->triangles, mesh->position_count};
    if (welding.found_twins) {
        welded->triangles = welding.triangles =
            job_alloc(job, mesh->triangle_count, sizeof(Corners));
        if (!welded->triangles || !number_points(job, &welding, &welded->point_count) ||
            !job_parallel_ranges(job, mesh->triangle_count, MESH_RUN, renumber_run, &welding))
            return false;
    }
    job_free(job, welding.slots);
    job_free(job, welding.points);
    return true;
}
