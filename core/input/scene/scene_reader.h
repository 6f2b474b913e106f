/* What the parts of the scene parser share. */
#pragma once

#include "input/scene/scene_file.h"
#include "input/text/lexer.h"

/* The shape, or copy of a group, that the lines under it still change. */
typedef struct {
    Node node;
    Affine own; /* a sphere's or a rod's own placing, which acts before all transforms */
    bool has_own;
    Color color;
    Totals totals;
    double volume; /* the determinant, free of cancellation */
} OpenNode;

/* A `group` or `define` that waits for its `end`. */
typedef struct {
    Place place;
    uint32_t name;     /* of a definition, in the reader's; or NO_INDEX */
    size_t first_node; /* in the graph's roots, where its members wait */

    /* As they were before it, and will be after it. */
    Totals totals;
    uint32_t material;
    Place idle_usemtl;
} OpenGroup;

typedef struct {
    Place place;
    uint32_t group; /* NO_INDEX until its `end` */
} NamedGroup;

/* The main file, or an included one. */
typedef struct {
    Bytes text;
    bool is_open;
} SceneSource;

typedef struct {
    Lexer lexer;
    Import *import;
    Job *job;
    Scene *scene;
    SceneGraph *graph;

    NameTable paths;
    LIST(SceneSource) sources; /* numbered as `paths`, and as the graph's own libraries */
    uint32_t source;           /* the one being read */
    size_t include_depth, repeated_bytes;

    NameTable spellings;                    /* of file names */
    NameTable libraries, materials, models; /* numbered as in the graph */
    NameTable group_names;
    LIST(NamedGroup) named_groups; /* numbered as their names */
    LIST(OpenGroup) open_groups;
    size_t outer_groups; /* how many of those the including files opened */

    uint32_t material; /* of the last `usemtl` */
    Place idle_usemtl; /* the same, until a shape follows it; then its line is 0 */
    OpenNode open;
    bool is_open, light_is_open, saw_shape;
    bool told_of_bytes, told_of_usemtl;

    /* The directive being read. */
    size_t order;
    const char *form;
    double numbers[12];
    size_t count;
} SceneReader;

/* A directive's handler. The numbers have been read, and there are as many as the form allows. */
typedef bool Handler(SceneReader *reader);

/* In scene_settings.c. */
Handler scene_image, scene_camera, scene_lookat, scene_orthographic, scene_background,
    scene_ambient, scene_depth, scene_gamma, scene_studio, scene_photo, scene_samples, scene_focus,
    scene_environment;

/* In scene_lights.c. */
Handler scene_light, scene_sun, scene_radius, scene_spot, scene_fade;

/* In scene_shapes.c. */
Handler scene_sphere, scene_plane, scene_square, scene_cube, scene_tapered_cylinder, scene_cylinder,
    scene_cone, scene_triangle, scene_model, scene_fit;

/* In scene_nodes.c. */
Handler scene_color, scene_paint, scene_translate, scene_scale, scene_rotate, reader_close_node;

/* In scene_groups.c. */
Handler scene_group, scene_define, scene_end, scene_use, reader_check_groups_ended;

/* In scene_sources.c. */
Handler scene_include, scene_newmtl;

/* In scene_file.c. */
Handler reader_directives, reader_warn_of_idle_usemtl;

/* Reads a file's directives as if they stood here. */
bool reader_read_file(SceneReader *reader, uint32_t file);

/* Opens a node with no transform, in the current material. */
void reader_open_node(SceneReader *reader, NodeKind kind, Totals totals);

/* Notes that the open node grows by factors in this range. */
bool reader_stretch(SceneReader *reader, double smallest, double largest);

/* Gives the open node the unlit colour that starts at this number. */
bool reader_recolor(SceneReader *reader, size_t first);

/* Adds a node to the open group, or to the scene, unless that passes a limit. */
bool reader_add_node(SceneReader *reader, const Node *node, Totals totals);

static inline Totals totals_of_nothing(void) {
    return (Totals){.smallest = INFINITY};
}

static inline Vec3 reader_vector(const SceneReader *reader, size_t first) {
    return vec3(reader->numbers[first], reader->numbers[first + 1], reader->numbers[first + 2]);
}

/* A glowing white, or a bright light, is often meant to be far above 1. */
typedef enum { COLOR_PLAIN, COLOR_OF_GLOW, COLOR_OF_LIGHT } ColorUse;

/* Three numbers, none negative. */
bool reader_color(SceneReader *reader, size_t first, ColorUse use, Color *color);

/* Fails for zero, and lengthens a vector that is too short to be squared. */
bool reader_direction(const SceneReader *reader, const char *what, Vec3 *direction);

/* Fails if the name is empty. */
bool reader_check_name(const SceneReader *reader, Bytes name);

/* Numbers a file's name in the table, and lists it if this source has not named it before. */
bool reader_file_name(SceneReader *reader, NameTable *table, ReferenceList *list, Bytes name,
                      uint32_t *index);

static inline double largest_magnitude(Vec3 v) {
    double x = fabs(v.x), y = fabs(v.y), z = fabs(v.z), xy = x > y ? x : y;
    return xy > z ? xy : z;
}
