#include "input/mesh/positions.h"

enum { ORIGIN_SAMPLES = 31 };

static const double LARGEST_MODEL = 1e30;

typedef struct {
    uint32_t used, used_before;
    Bounds bounds;
} RunSummary;

typedef struct {
    MeshBuilder *builder;
    const Float3 *floats; /* the reader's vertices, if the builder has no doubles */
    atomic_bool *used;
    RunSummary *summaries;
    uint32_t *new_numbers; /* NULL if all vertices are used */
    atomic_bool has_bad_index, has_bad_vertex;
} Settling;

static inline Vec3 vertex_at(const Vec3 *doubles, const Float3 *floats, size_t index) {
    return doubles ? doubles[index] : vec3_from_floats(floats[index].at);
}

/* The median of some corners. Unlike the middle of the bounds, it lies where the detail is, even
 * if that stands at one end of a vast floor. */
static Vec3 choose_origin(const Settling *settling) {
    const Mesh *mesh = &settling->builder->mesh;
    Vec3 origin;
    for (int axis = 0; axis < 3; axis++) {
        double samples[ORIGIN_SAMPLES];
        for (size_t i = 0; i < ORIGIN_SAMPLES; i++) {
            Corners triangle = mesh->triangles[i * mesh->triangle_count / ORIGIN_SAMPLES];
            double sample =
                vertex_at(settling->builder->vertices, settling->floats, triangle.at[i % 3])
                    .at[axis];
            size_t rank = i;
            for (; rank > 0 && samples[rank - 1] > sample; rank--)
                samples[rank] = samples[rank - 1];
            samples[rank] = sample;
        }
        origin.at[axis] = samples[ORIGIN_SAMPLES / 2];
    }
    return origin;
}

static void mark_used(void *context, size_t begin, size_t end) {
    Settling *settling = context;
    const Corners *triangles = settling->builder->mesh.triangles;
    atomic_bool *used = settling->used;
    uint32_t count = settling->builder->vertex_count;
    for (size_t t = begin; t < end; t++) {
        Corners triangle = triangles[t];
        if (triangle.at[0] >= count || triangle.at[1] >= count || triangle.at[2] >= count) {
            settling->has_bad_index = true;
            return;
        }
        atomic_store_explicit(&used[triangle.at[0]], true, memory_order_relaxed);
        atomic_store_explicit(&used[triangle.at[1]], true, memory_order_relaxed);
        atomic_store_explicit(&used[triangle.at[2]], true, memory_order_relaxed);
    }
}

static void count_used(void *context, size_t begin, size_t end) {
    const Settling *settling = context;
    uint32_t count = 0;
    for (size_t v = begin; v < end; v++)
        count += atomic_load_explicit(&settling->used[v], memory_order_relaxed);
    settling->summaries[begin / MESH_RUN].used = count;
}

static void narrow_used(void *context, size_t begin, size_t end) {
    Settling *settling = context;
    const Vec3 *vertices = settling->builder->vertices, origin = settling->builder->mesh.origin;
    Float3 *positions = settling->builder->mesh.positions;
    RunSummary *summary = &settling->summaries[begin / MESH_RUN];
    uint32_t number = summary->used_before, *new_numbers = settling->new_numbers;
    Bounds bounds = bounds_empty();
    bool found_nan = false;
    for (size_t v = begin; v < end; v++) {
        bool used = atomic_load_explicit(&settling->used[v], memory_order_relaxed);
        if (new_numbers)
            new_numbers[v] = used ? number : NO_INDEX;
        if (!used)
            continue;
        Vec3 vertex = vertex_at(vertices, settling->floats, v);
        found_nan |= !isfinite(vertex.x + vertex.y + vertex.z);
        bounds = bounds_with(bounds, vertex);
        positions[number++] = float3(vec3_sub(vertex, origin));
    }
    summary->bounds = bounds;
    if (found_nan)
        settling->has_bad_vertex = true;
}

static void renumber(void *context, size_t begin, size_t end) {
    const Settling *settling = context;
    Corners *triangles = settling->builder->mesh.triangles;
    for (size_t t = begin; t < end; t++)
        triangles[t] = corners_through(settling->new_numbers, triangles[t]);
}

static bool find_used(Settling *settling) {
    MeshBuilder *builder = settling->builder;
    Job *job = builder->job;
    size_t runs = mesh_runs(builder->vertex_count);
    if (!(settling->used = job_calloc(job, builder->vertex_count, sizeof *settling->used)) ||
        !(settling->summaries = job_alloc(job, runs, sizeof *settling->summaries)) ||
        !job_parallel_ranges(job, builder->mesh.triangle_count, MESH_RUN, mark_used, settling) ||
        !job_parallel_ranges(job, builder->vertex_count, MESH_RUN, count_used, settling))
        return false;
    for (size_t i = 0; i < runs; i++) {
        settling->summaries[i].used_before = builder->mesh.position_count;
        builder->mesh.position_count += settling->summaries[i].used;
    }
    return !settling->has_bad_index ||
           job_fail(job, FAULT_CONTENT, (Place){builder->file, 0},
                    "a face has an index out of range: its mesh has %u vertices",
                    builder->vertex_count);
}

static bool join_bounds(const Settling *settling) {
    MeshBuilder *builder = settling->builder;
    Place place = {builder->file, 0};
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < mesh_runs(builder->vertex_count); i++)
        bounds = bounds_join(bounds, settling->summaries[i].bounds);
    builder->mesh.bounds = bounds;
    if (settling->has_bad_vertex)
        return job_fail(builder->job, FAULT_CONTENT, place,
                        "a vertex has a coordinate that is NaN, infinite or too large");
    return vec3_length(bounds_size(bounds)) <= LARGEST_MODEL ||
           job_fail(builder->job, FAULT_CONTENT, place,
                    "the model is more than %g units wide; some coordinate is too large",
                    LARGEST_MODEL);
}

bool positions_settle(MeshBuilder *builder, uint32_t **new_numbers) {
    Job *job = builder->job;
    Mesh *mesh = &builder->mesh;
    Settling settling = {.builder = builder, .floats = builder->vertices ? NULL : mesh->positions};
    if (!find_used(&settling))
        return false;
    bool gaps = mesh->position_count < builder->vertex_count;
    bool in_place = !builder->vertices && !gaps;
    if ((!in_place && !(mesh->positions = job_alloc(job, mesh->position_count, sizeof(Float3)))) ||
        (gaps && !(settling.new_numbers = job_alloc(job, builder->vertex_count, 4))))
        return false;

    mesh->origin = choose_origin(&settling);
    bool settled =
        job_parallel_ranges(job, builder->vertex_count, MESH_RUN, narrow_used, &settling) &&
        join_bounds(&settling) &&
        (!gaps || job_parallel_ranges(job, mesh->triangle_count, MESH_RUN, renumber, &settling));
    job_free(job, in_place ? NULL : settling.floats);
    job_free(job, settling.used);
    job_free(job, settling.summaries);
    *new_numbers = settling.new_numbers;
    return settled;
}
