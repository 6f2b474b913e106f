/* Binary STL. It repeats each vertex about six times, mostly in facets close together. Sharing
 * those repeats here makes every later step smaller; welding finds the rest. */
#include "input/model/stl.h"

#include <endian.h>
#include <string.h>

#include "base/hash.h"
#include "input/mesh/spans.h"

enum { RECENT_SLOTS = 4096, POINT_BYTES = 12 };

typedef struct {
    uint32_t vertices, vertices_before;
    uint32_t bad_facet; /* the first with NaN or infinity, or NO_INDEX */
} StlSpan;

typedef struct {
    Draft *draft;
    const char *facets;
    StlSpan *spans;
} StlBinary;

typedef struct {
    uint64_t xy;
    uint32_t z;
    uint32_t vertex;
} Recent;

/* The stored normal comes first, and is passed over. */
static const char *point_at(const StlBinary *stl, size_t facet, int corner) {
    return stl->facets + facet * STL_FACET_BYTES + (corner + 1) * POINT_BYTES;
}

static double float_at(const char *bytes) {
    union {
        uint32_t bits;
        float value;
    } number;
    memcpy(&number.bits, bytes, sizeof number.bits);
    number.bits = le32toh(number.bits);
    return number.value;
}

/* Numbers the span's vertices from 0, in the order first seen. */
static void number_span(void *context, size_t index, size_t worker) {
    (void)worker;
    const StlBinary *stl = context;
    Corners *triangles = stl->draft->mesh->triangles;
    Recent recent[RECENT_SLOTS];
    memset(recent, 0xff, sizeof recent);
    uint32_t count = 0;
    Span span = span_at(index, stl->draft->mesh->triangle_count);
    for (uint32_t facet = span.begin; facet < span.end; facet++) {
        for (int corner = 0; corner < 3; corner++) {
            Recent point;
            memcpy(&point, point_at(stl, facet, corner), POINT_BYTES);
            Recent *slot = &recent[hash_mix(hash_mix(0, point.xy), point.z) % RECENT_SLOTS];
            bool known = (slot->xy == point.xy) & (slot->z == point.z) & (slot->vertex != NO_INDEX);
            triangles[facet].at[corner] = point.vertex = known ? slot->vertex : count;
            count += !known;
            *slot = point;
        }
    }
    stl->spans[index] = (StlSpan){.vertices = count, .bad_facet = NO_INDEX};
}

static void copy_span(void *context, size_t index, size_t worker) {
    (void)worker;
    const StlBinary *stl = context;
    StlSpan *summary = &stl->spans[index];
    Corners *triangles = stl->draft->mesh->triangles;
    uint32_t first_vertex = summary->vertices_before;
    Span span = span_at(index, stl->draft->mesh->triangle_count);
    for (uint32_t facet = span.begin; facet < span.end; facet++) {
        for (int corner = 0; corner < 3; corner++) {
            const char *bytes = point_at(stl, facet, corner);
            Vec3 point = vec3(float_at(bytes), float_at(bytes + 4), float_at(bytes + 8));
            if (!isfinite(point.x + point.y + point.z)) {
                summary->bad_facet = facet;
                return;
            }
            stl->draft->vertices[triangles[facet].at[corner] += first_vertex] = point;
        }
    }
}

bool stl_read_binary(Draft *draft, const char *facets, size_t count, size_t room) {
    Job *job = draft->job;
    size_t spans = span_count(count);
    StlBinary stl = {.draft = draft, .facets = facets};
    if (!draft_reserve(draft, 0, count, room) ||
        !(stl.spans = job_alloc(job, spans, sizeof(StlSpan))) ||
        !job_parallel(job, spans, number_span, &stl))
        return false;
    for (size_t i = 0; i < spans; i++) {
        stl.spans[i].vertices_before = draft->vertex_count;
        draft->vertex_count += stl.spans[i].vertices;
    }
    job_free(job, draft->vertices);
    if (!(draft->vertices = job_alloc(job, draft->vertex_count, sizeof(Vec3))) ||
        !job_parallel(job, spans, copy_span, &stl))
        return false;
    for (size_t i = 0; i < spans; i++)
        if (stl.spans[i].bad_facet != NO_INDEX)
            return job_fail(job, FAULT_CONTENT, (Place){draft->file, 0},
                            "triangle %u has a coordinate that is NaN or infinite",
                            stl.spans[i].bad_facet + 1);
    job_free(job, stl.spans);
    return true;
}
