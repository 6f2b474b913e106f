/* What the parts of the scene parser share. */
#pragma once

#include "input/scene/scene_file.h"
#include "input/text/lexer.h"

/* The shape that transform and `color` lines still change. */
typedef struct {
    Shape shape;
    Vec3 center; /* a sphere's own placing, which acts before all transforms */
    double radius;
    Color color;
    double largest, smallest; /* bounds on how far any direction is stretched */
    double volume;            /* the determinant, free of cancellation */
} OpenShape;

typedef struct {
    Lexer lexer;
    Job *job;
    Scene *scene;
    SceneNames *names;
    NameTable libraries, materials, models; /* numbered as in `names` */
    uint32_t material;                      /* of the last `usemtl` */
    OpenShape open;
    bool is_open, saw_shape;
    size_t idle_usemtl; /* the line of the last `usemtl`, until a shape follows it */
    bool told_of_bytes, told_of_usemtl;

    /* The directive being read. */
    const char *form;
    double numbers[12];
    size_t count;
} SceneReader;

/* A directive's handler. The numbers have been read, and there are as many as the form allows. */
typedef bool Handler(SceneReader *reader);

/* In scene_settings.c. */
Handler scene_image, scene_camera, scene_lookat, scene_orthographic, scene_background, scene_light,
    scene_sun, scene_ambient, scene_depth, scene_gamma, scene_studio, scene_environment;

/* In scene_shapes.c. */
Handler scene_sphere, scene_plane, scene_square, scene_cube, scene_tapered_cylinder, scene_cylinder,
    scene_cone, scene_triangle, scene_model, scene_color, scene_translate, scene_scale,
    scene_rotate, scene_close_shape;

static inline Vec3 reader_vector(const SceneReader *reader, size_t first) {
    return vec3(reader->numbers[first], reader->numbers[first + 1], reader->numbers[first + 2]);
}

/* Three numbers, none negative. */
bool reader_color(SceneReader *reader, size_t first, Color *color);

/* Fails for zero, and lengthens a vector that is too short to be squared. */
bool reader_direction(const SceneReader *reader, const char *what, Vec3 *direction);

/* Numbers the name in the table, and lists it if it is new. */
bool reader_reference(SceneReader *reader, NameTable *table, ReferenceList *list, Bytes name,
                      uint32_t *index);

static inline double largest_magnitude(Vec3 v) {
    double x = fabs(v.x), y = fabs(v.y), z = fabs(v.z), xy = x > y ? x : y;
    return xy > z ? xy : z;
}
