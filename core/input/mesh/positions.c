#include "input/mesh/positions.h"

#include <stdlib.h>

#include "input/mesh/spans.h"

enum { ORIGIN_SAMPLES = 31 };

static const double LARGEST_MODEL = 1e30;

typedef struct {
    uint32_t used, used_before;
    Bounds bounds;
} SpanSummary;

typedef struct {
    const Draft *draft;
    atomic_bool *used;
    SpanSummary *summaries;
    uint32_t *new_numbers; /* NULL if all vertices are used */
} Settling;

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The median of some corners. Unlike the middle of the bounds, it lies where the detail is, even
 * if that stands at one end of a vast floor. */
static Vec3 choose_origin(const Draft *draft) {
    const Mesh *mesh = draft->mesh;
    Vec3 origin;
    for (int axis = 0; axis < 3; axis++) {
        double samples[ORIGIN_SAMPLES];
        for (size_t i = 0; i < ORIGIN_SAMPLES; i++) {
            Corners triangle = mesh->triangles[i * mesh->triangle_count / ORIGIN_SAMPLES];
            samples[i] = draft->vertices[triangle.at[i % 3]].at[axis];
        }
        qsort(samples, ORIGIN_SAMPLES, sizeof *samples, compare_doubles);
        origin.at[axis] = samples[ORIGIN_SAMPLES / 2];
    }
    return origin;
}

static void mark_used(void *context, size_t index, size_t worker) {
    (void)worker;
    const Settling *settling = context;
    const Corners *triangles = settling->draft->mesh->triangles;
    atomic_bool *used = settling->used;
    Span span = span_at(index, settling->draft->mesh->triangle_count);
    for (uint32_t t = span.begin; t < span.end; t++) {
        Corners triangle = triangles[t];
        atomic_store_explicit(&used[triangle.at[0]], true, memory_order_relaxed);
        atomic_store_explicit(&used[triangle.at[1]], true, memory_order_relaxed);
        atomic_store_explicit(&used[triangle.at[2]], true, memory_order_relaxed);
    }
}

static void count_used(void *context, size_t index, size_t worker) {
    (void)worker;
    const Settling *settling = context;
    Span span = span_at(index, settling->draft->vertex_count);
    uint32_t count = 0;
    for (uint32_t v = span.begin; v < span.end; v++)
        count += atomic_load_explicit(&settling->used[v], memory_order_relaxed);
    settling->summaries[index].used = count;
}

static uint32_t pack_color(Float3 color, float scale) {
    if (isnan(color.at[0]))
        return 0;
    uint32_t packed = 0xffU << 24;
    for (int channel = 0; channel < 3; channel++) {
        float level = color.at[channel] * scale + 0.5F;
        packed |= (uint32_t)(level < 0 ? 0 : level > 255 ? 255 : level) << 8 * channel;
    }
    return packed;
}

static void narrow_used(void *context, size_t index, size_t worker) {
    (void)worker;
    const Settling *settling = context;
    const Draft *draft = settling->draft;
    const Mesh mesh = *draft->mesh;
    Span span = span_at(index, draft->vertex_count);
    uint32_t number = settling->summaries[index].used_before;
    Bounds bounds = bounds_empty();
    for (uint32_t v = span.begin; v < span.end; v++) {
        if (!atomic_load_explicit(&settling->used[v], memory_order_relaxed))
            continue;
        bounds = bounds_with(bounds, draft->vertices[v]);
        mesh.positions[number] = float3(vec3_sub(draft->vertices[v], mesh.origin));
        if (mesh.colors)
            mesh.colors[number] = pack_color(draft->colors[v], draft->color_scale);
        if (settling->new_numbers)
            settling->new_numbers[v] = number;
        number++;
    }
    settling->summaries[index].bounds = bounds;
}

static void renumber(void *context, size_t index, size_t worker) {
    (void)worker;
    const Settling *settling = context;
    const Mesh *mesh = settling->draft->mesh;
    Span span = span_at(index, mesh->triangle_count);
    for (uint32_t t = span.begin; t < span.end; t++)
        mesh->triangles[t] = corners_through(settling->new_numbers, mesh->triangles[t]);
}

static bool find_used(Settling *settling) {
    const Draft *draft = settling->draft;
    Job *job = draft->job;
    size_t spans = span_count(draft->vertex_count);
    if (!(settling->used = job_calloc(job, draft->vertex_count, sizeof *settling->used)) ||
        !(settling->summaries = job_alloc(job, spans, sizeof *settling->summaries)) ||
        !job_parallel(job, span_count(draft->mesh->triangle_count), mark_used, settling) ||
        !job_parallel(job, spans, count_used, settling))
        return false;
    for (size_t i = 0; i < spans; i++) {
        settling->summaries[i].used_before = draft->mesh->position_count;
        draft->mesh->position_count += settling->summaries[i].used;
    }
    return true;
}

static bool join_bounds(const Settling *settling) {
    const Draft *draft = settling->draft;
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < span_count(draft->vertex_count); i++)
        bounds = bounds_join(bounds, settling->summaries[i].bounds);
    draft->mesh->bounds = bounds;
    return vec3_length(bounds_size(bounds)) <= LARGEST_MODEL ||
           job_fail(draft->job, FAULT_CONTENT, (Place){draft->file, 0},
                    "the model is more than %g units wide; some coordinate is too large",
                    LARGEST_MODEL);
}

bool positions_settle(Draft *draft) {
    Job *job = draft->job;
    Mesh *mesh = draft->mesh;
    Settling settling = {.draft = draft};
    if (!find_used(&settling))
        return false;
    bool gaps = mesh->position_count < draft->vertex_count;
    if (!(mesh->positions = job_alloc(job, mesh->position_count, sizeof(Float3))) ||
        (draft->colors && !(mesh->colors = job_alloc(job, mesh->position_count, 4))) ||
        (gaps && !(settling.new_numbers = job_alloc(job, draft->vertex_count, 4))))
        return false;

    mesh->origin = choose_origin(draft);
    bool settled =
        job_parallel(job, span_count(draft->vertex_count), narrow_used, &settling) &&
        join_bounds(&settling) &&
        (!gaps || job_parallel(job, span_count(mesh->triangle_count), renumber, &settling));
    job_free(job, settling.used);
    job_free(job, settling.summaries);
    job_free(job, settling.new_numbers);
    return settled;
}
