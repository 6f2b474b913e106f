/* What a scene says, in double precision and in the file's own coordinates. */
#pragma once

#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/up_axis.h"

enum { DEFAULT_SIDE = 512, DEFAULT_DEPTH = 16, MAX_DEPTH = 32 };
enum { MAX_SAMPLES = 256, MAX_PHOTO_SAMPLES = 4096 };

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
    uint32_t material;        /* index in Scene.materials */
    bool recolored;           /* by `color`, which also overrides a mesh's own materials */
    uint32_t material_offset; /* added to a mesh's own, where `paint` has made copies of them */
    Affine to_world;          /* finite and invertible */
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

/* A thin lens, in the scene's units. */
typedef struct {
    double distance; /* from the eye to what is sharp, along the gaze */
    double aperture; /* its diameter; at 0 all is sharp */
} Focus;

typedef enum { LIGHT_POINT, LIGHT_SUN } LightKind;

typedef struct {
    LightKind kind;
    Vec3 place;    /* a point light's position, or the direction towards a sun; not zero then */
    double radius; /* of a point light; of a sun in degrees, below 90 */

    /* Lit by `diffuse` 1, a white matte surface that faces the light is white. */
    Color ambient, diffuse, specular;
    double fade;  /* it has those colours at this distance, and falls off by squares; or 0 */
    double range; /* it reaches no farther than this, as in KHR_lights_punctual; or 0 */

    /* A spot light is full within the inner angle of its axis, and dark past the outer. */
    Vec3 axis; /* of unit length, or zero for a light that shines all round */
    double cos_inner, cos_outer;

    bool from_model; /* it adds to the studio's light, where a scene's own replace that */
} Light;

/* An equirectangular picture of the light that comes from all around. */
typedef struct {
    bool given;
    uint32_t image; /* index in Scene.images */
    double strength;
    double degrees; /* turned about the up axis */
} EnvironmentSource;

/* What a lone model says of itself, for reports. All is zero for a scene file. */
typedef struct {
    const char *format, *exporter; /* the exporter may be NULL */
    double unit;                   /* in metres, or 0 */
    NameList cameras, variants;
} ModelInfo;

typedef struct {
    const char *main_file;
    ModelInfo model;
    uint32_t width, height, depth;
    uint32_t samples; /* 0 leaves them to the look */
    double gamma;
    Focus focus;
    Camera camera; /* without has_camera, only `height` counts */
    Color background, ambient;
    bool has_camera, has_background, has_ambient, has_gamma;
    EnvironmentSource environment;
    bool studio, photo; /* a photo is taken in the studio */
    UpAxis up;          /* of the automatic camera, the floor and the environment; UP_AUTO is y */

    Bounds bounds; /* of the finite shapes, once the scene is prepared; empty if there are none */

    /* If there are specks, only what lies within `body` counts for the bounds and the frame. */
    bool has_specks;
    Bounds body;

    LIST(Light) lights;
    LIST(Shape) shapes;
    LIST(Triangle) triangles;
    LIST(Mesh) meshes;
    LIST(Material) materials; /* only those that a drawn surface uses */
    LIST(NamedImage) images;
} Scene;

/* Whether its materials are of the metallic-roughness model, and lit in linear light. */
static inline bool scene_is_physical(const Scene *scene) {
    return scene->studio;
}

/* A scene with the default settings and nothing in it. */
static inline Scene scene_empty(void) {
    return (Scene){
        .width = DEFAULT_SIDE, .height = DEFAULT_SIDE, .depth = DEFAULT_DEPTH, .gamma = 1};
}
