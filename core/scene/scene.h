/* What a scene says, in double precision and in the file's own coordinates. */
#pragma once

#include "scene/material.h"
#include "scene/mesh.h"

enum { DEFAULT_SIDE = 512, DEFAULT_DEPTH = 6, MAX_DEPTH = 32, MAX_SAMPLES = 256 };

typedef enum {
    SHAPE_SPHERE,
    SHAPE_PLANE,
    SHAPE_SQUARE,
    SHAPE_CUBE,
    SHAPE_CYLINDER, /* tapered */
    SHAPE_TRIANGLE,
    SHAPE_MESH,
} ShapeKind;

typedef struct {
    ShapeKind kind;
    uint32_t material; /* index in Scene.materials */
    bool recolored;    /* by `color`, which also overrides a mesh's own materials */
    Affine to_world;   /* finite and invertible */
    union {
        double taper;      /* a cylinder's radius at z = 1 */
        uint32_t triangle; /* index in Scene.triangles */
        uint32_t mesh;     /* index in Scene.meshes */
    };
} Shape;

typedef struct {
    Vec3 corners[3];
} Triangle;

typedef struct {
    Vec3 eye, gaze, up; /* gaze and up are neither zero nor parallel, and of any length */
    double fov;         /* full vertical angle, in degrees */
    double height;      /* of an orthographic view; 0 for perspective */
} Camera;

typedef enum {
    LIGHT_POINT,
    LIGHT_SUN,
    LIGHT_KEY,  /* the studio's: a sun with soft shadows */
    LIGHT_FILL, /* the studio's: a sun that only ambient occlusion dims */
} LightKind;

typedef struct {
    LightKind kind;
    Vec3 place; /* a point light's position, or the direction towards any other; not zero then */
    Color ambient, diffuse, specular;
} Light;

typedef struct {
    const char *main_file;
    uint32_t width, height, depth;
    double gamma;
    Camera camera; /* without has_camera, only `height` counts */
    Color background, ambient;
    bool has_camera, has_background, has_ambient, has_gamma;
    bool studio;
    bool z_up; /* the automatic camera's up axis is z, not y */

    LIST(Light) lights;
    LIST(Shape) shapes;
    LIST(Triangle) triangles;
    LIST(Mesh) meshes;
    LIST(Material) materials; /* only those that a drawn surface uses */
    LIST(Texture) textures;
} Scene;

/* A scene with the default settings and nothing in it. */
static inline Scene scene_empty(void) {
    return (Scene){
        .width = DEFAULT_SIDE, .height = DEFAULT_SIDE, .depth = DEFAULT_DEPTH, .gamma = 1};
}
