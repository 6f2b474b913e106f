/* A scene's surface as one list of triangles. Round shapes are tessellated, and planes left out. */
#pragma once

#include "scene/scene.h"

typedef struct {
    Float3 at[3];
} Face;

/* Where a face came from. `triangle` counts only for a mesh. */
typedef struct {
    uint32_t shape, triangle;
} FaceSource;

typedef struct {
    const Scene *scene;
    uint32_t count;
    Face *faces;
    FaceSource *sources;
} Soup;

/* `frame` takes the scene's coordinates to the soup's. */
bool soup_make(Job *job, const Scene *scene, const Affine *frame, Soup *soup);
void soup_free(Job *job, Soup *soup);

static inline Vec3 face_corner(const Face *face, int corner) {
    return vec3_from_floats(face->at[corner].at);
}

/* Its length is twice the area. */
static inline Vec3 face_normal(const Face *face) {
    Vec3 first = face_corner(face, 0);
    return vec3_cross(vec3_sub(face_corner(face, 1), first), vec3_sub(face_corner(face, 2), first));
}

static inline Vec3 face_center(const Face *face) {
    return vec3_scale(
        vec3_add(vec3_add(face_corner(face, 0), face_corner(face, 1)), face_corner(face, 2)),
        1.0 / 3);
}

static inline Face face_of(Vec3 a, Vec3 b, Vec3 c) {
    return (Face){{float3(a), float3(b), float3(c)}};
}
