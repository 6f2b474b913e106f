#include "diff/soup.h"

enum { ROUND_SEGMENTS = 64, SPHERE_BANDS = ROUND_SEGMENTS / 2, FACES_A_CHECKPOINT = 1 << 14 };

/* Each finite primitive is a profile turned about z: a square or a cube in four steps. */
typedef struct {
    uint32_t segments, bands;
} Lathe;

static Lathe lathe_for(ShapeKind kind) {
    return kind == SHAPE_SPHERE     ? (Lathe){ROUND_SEGMENTS, SPHERE_BANDS}
           : kind == SHAPE_CYLINDER ? (Lathe){ROUND_SEGMENTS, 3}
           : kind == SHAPE_CUBE     ? (Lathe){4, 3}
                                    : (Lathe){4, kind == SHAPE_SQUARE};
}

static Vec3 lathe_point(const Shape *shape, uint32_t segment, uint32_t ring) {
    double radius = ring % 3 ? M_SQRT2 : 0, z = shape->kind == SHAPE_SQUARE ? 0 : ring < 2 ? -1 : 1;
    if (shape->kind == SHAPE_SPHERE) {
        radius = sin(M_PI * ring / SPHERE_BANDS);
        z = -cos(M_PI * ring / SPHERE_BANDS);
    } else if (shape->kind == SHAPE_CYLINDER) {
        radius = ring == 2 ? shape->taper : ring == 1;
        z = ring >= 2;
    }
    double angle = M_PI / 4 + 2 * M_PI * segment / lathe_for(shape->kind).segments;
    return vec3(radius * cos(angle), radius * sin(angle), z);
}

static uint32_t face_count(const Scene *scene, const Shape *shape) {
    Lathe lathe = lathe_for(shape->kind);
    return shape->kind == SHAPE_MESH       ? scene->meshes.items[shape->mesh].triangle_count
           : shape->kind == SHAPE_TRIANGLE ? 1
                                           : 2 * lathe.segments * lathe.bands;
}

static Vec3 local_corner(const Scene *scene, const Shape *shape, uint32_t face, uint32_t corner) {
    if (shape->kind == SHAPE_MESH) {
        const Mesh *mesh = &scene->meshes.items[shape->mesh];
        return vec3_add(mesh->origin,
                        vec3_from_floats(mesh->positions[mesh->triangles[face].at[corner]].at));
    }
    if (shape->kind == SHAPE_TRIANGLE)
        return scene->triangles.items[shape->triangle].corners[corner];
    uint32_t segments = lathe_for(shape->kind).segments, quad = face / 2;
    uint32_t around = corner ? corner + face % 2 : 0; /* the quad's corners, in order */
    return lathe_point(shape, quad % segments + (around == 1 || around == 2),
                       quad / segments + around / 2);
}

static bool add_shape(Job *job, Soup *soup, uint32_t index, const Affine *frame) {
    const Shape *shape = &soup->scene->shapes.items[index];
    Affine place = affine_compose(frame, &shape->to_world);
    for (uint32_t i = 0, count = face_count(soup->scene, shape); i < count; i++) {
        if (soup->count % FACES_A_CHECKPOINT == 0 && !job_continues(job))
            return false;
        for (uint32_t corner = 0; corner < 3; corner++)
            soup->faces[soup->count].at[corner] =
                float3(affine_point(&place, local_corner(soup->scene, shape, i, corner)));
        soup->sources[soup->count++] = (FaceSource){index, i};
    }
    return true;
}

bool soup_make(Job *job, const Scene *scene, const Affine *frame, Soup *soup) {
    size_t count = 0;
    for (size_t i = 0; i < scene->shapes.count; i++)
        count += face_count(scene, &scene->shapes.items[i]);
    if (count > job->limits.max_primitives || count > INT32_MAX)
        return job_fail_limit(
            job, LIMIT_PRIMITIVES, (Place){scene->main_file, 0},
            "with every copy counted, there are %zu triangles to compare, and the "
            "limit is %zu; compare the parts one by one",
            count, job->limits.max_primitives);
    *soup = (Soup){scene, 0, job_alloc(job, count, sizeof(Face)),
                   job_alloc(job, count, sizeof(FaceSource))};
    bool going = soup->faces && soup->sources;
    for (uint32_t i = 0; going && i < scene->shapes.count; i++)
        going = add_shape(job, soup, i, frame);
    return going;
}

void soup_free(Job *job, Soup *soup) {
    job_free(job, soup->faces);
    job_free(job, soup->sources);
}
