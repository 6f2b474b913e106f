/* Binary STL. It repeats each vertex about six times, mostly in facets close together. Sharing
 * those repeats here makes every later step smaller; welding finds the rest. */
#include "input/stl/stl_forms.h"

#include <endian.h>
#include <string.h>

#include "base/hash.h"

enum { RECENT_SLOTS = 4096, POINT_BYTES = 12 };

typedef struct {
    uint32_t vertices, vertices_before;
    uint32_t bad_facet; /* the first with NaN or infinity, or NO_INDEX */
} StlRun;

typedef struct {
    MeshBuilder *builder;
    const char *facets;
    StlRun *runs;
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

/* Numbers the run's vertices from 0, in the order first seen. */
static void number_run(void *context, size_t begin, size_t end) {
    const StlBinary *stl = context;
    Corners *triangles = stl->builder->mesh.triangles;
    Recent recent[RECENT_SLOTS];
    memset(recent, 0xff, sizeof recent);
    uint32_t count = 0;
    for (uint32_t facet = begin; facet < end; facet++) {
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
    stl->runs[begin / MESH_RUN] = (StlRun){.vertices = count, .bad_facet = NO_INDEX};
}

static void copy_run(void *context, size_t begin, size_t end) {
    const StlBinary *stl = context;
    StlRun *summary = &stl->runs[begin / MESH_RUN];
    Corners *triangles = stl->builder->mesh.triangles;
    uint32_t first_vertex = summary->vertices_before;
    for (uint32_t facet = begin; facet < end; facet++) {
        for (int corner = 0; corner < 3; corner++) {
            const char *bytes = point_at(stl, facet, corner);
            Vec3 point = vec3(float_at(bytes), float_at(bytes + 4), float_at(bytes + 8));
            if (!isfinite(point.x + point.y + point.z)) {
                summary->bad_facet = facet;
                return;
            }
            stl->builder->vertices[triangles[facet].at[corner] += first_vertex] = point;
        }
    }
}

bool stl_read_binary(MeshBuilder *builder, const char *facets, size_t count) {
    Job *job = builder->job;
    size_t runs = mesh_runs(count);
    StlBinary stl = {.builder = builder, .facets = facets};
    if (!builder_reserve(builder, 0, count) || !(stl.runs = job_alloc(job, runs, sizeof(StlRun))) ||
        !job_parallel_ranges(job, count, MESH_RUN, number_run, &stl))
        return false;
    for (size_t i = 0; i < runs; i++) {
        stl.runs[i].vertices_before = builder->vertex_count;
        builder->vertex_count += stl.runs[i].vertices;
    }
    job_free(job, builder->vertices);
    if (!(builder->vertices = job_alloc(job, builder->vertex_count, sizeof(Vec3))) ||
        !job_parallel_ranges(job, count, MESH_RUN, copy_run, &stl))
        return false;
    for (size_t i = 0; i < runs; i++)
        if (stl.runs[i].bad_facet != NO_INDEX)
            return job_fail(job, FAULT_CONTENT, (Place){builder->file, 0},
                            "triangle %u has a coordinate that is NaN or infinite",
                            stl.runs[i].bad_facet + 1);
    job_free(job, stl.runs);
    return true;
}
