#include "input/mesh/draft.h"

#include "input/mesh/polygon.h"
#include "input/mesh/positions.h"
#include "input/normals/normals.h"

/* Up to here, 32 bits can number all corners and all normals. */
enum { MOST_TRIANGLES = 1 << 28, MOST_VERTICES = 1 << 30 };

bool draft_reserve(Draft *draft, size_t vertices, size_t triangles, size_t room) {
    Job *job = draft->job;
    Place place = {draft->file, 0};
    if (triangles > room)
        return job_fail_limit(job, LIMIT_PRIMITIVES, place,
                              "the model's %zu triangles take the request past the limit of %zu "
                              "primitives; simplify the model",
                              triangles, job->limits.max_primitives);
    if (triangles > MOST_TRIANGLES || vertices > MOST_VERTICES)
        return job_fail(job, FAULT_LIMIT, place,
                        "one model may have %d triangles and %d vertices; split it", MOST_TRIANGLES,
                        MOST_VERTICES);
    draft->vertex_count = vertices;
    draft->mesh->triangle_count = triangles;
    return (draft->vertices = job_alloc(job, vertices, sizeof(Vec3))) &&
           (draft->mesh->triangles = job_alloc(job, triangles, sizeof(Corners)));
}

bool draft_finish(Draft *draft) {
    if (!positions_settle(draft))
        return false;
    job_free(draft->job, draft->vertices);
    job_free(draft->job, draft->colors);
    if (draft->continues_fan && !polygons_recut(draft->job, draft->mesh, draft->continues_fan))
        return false;
    job_free(draft->job, draft->continues_fan);
    if (!normals_complete(draft))
        return false;
    job_free(draft->job, draft->groups);
    return true;
}
