/* The scene language. */
#pragma once

#include "input/mtl/binding.h"

/* Of groups in groups, and of files in files. */
enum { MAX_GROUP_DEPTH = 64, MAX_INCLUDE_DEPTH = 16 };

typedef enum { NODE_SHAPE, NODE_LIGHT, NODE_GROUP } NodeKind;

/* A shape, a light or a copy of a group, with what the lines under it say. */
typedef struct {
    /* Its `mesh` is an index in the graph's models, and its `triangle` one in the graph's. Its
     * `material` is one in `mtl.materials`, or NO_INDEX. Of a group's copy the
     * kind means nothing, and the rest is handed down. */
    Shape shape;
    uint32_t color_material; /* an index in the scene, if it is recolored */
    Color paint;
    bool painted;
    uint8_t kind;    /* a NodeKind */
    uint32_t target; /* an index in the graph's lights or groups */
    double fit;      /* a model's height; 0 leaves it as it is */
    Place place;     /* of its first line, or of `fit` */
} Node;

typedef LIST(Node) NodeList;

/* What some nodes come to, once every group is expanded. A model counts as one shape. */
typedef struct {
    size_t shapes, lights, depth;
    double smallest, largest; /* bounds on how far any direction is stretched */
} Totals;

typedef struct {
    size_t first; /* in the graph's members */
    size_t count;
    Totals totals;
} Group;

/* What a scene's files say of shapes and lights, and what they name but don't hold. The names are
 * views of the text, and not terminated. No node is a copy of an empty group. */
typedef struct {
    NodeList roots, members;
    Totals totals; /* of the roots, which are within the limits */
    LIST(Group) groups;
    LIST(Light) lights;
    LIST(Triangle) triangles;

    MtlReferences mtl;
    OwnLibraries own_libraries;
    ReferenceList models;
    Reference environment; /* its line is 0 if there is none */
    double environment_strength, environment_degrees;
    bool lacks_file; /* one that might have defined a name, so an unknown name is no error */
} SceneGraph;

/* Reads a file with all that it includes. The settings go straight into the empty scene. */
bool scene_file_read(Import *import, uint32_t file, Scene *scene, SceneGraph *graph);

/* Only the names of the included files and, unless it is NULL, of the models, without regard to
 * what else the text says. */
bool scene_file_parts(Job *job, const char *file, Bytes text, ReferenceList *includes,
                      ReferenceList *models);

/* Whether raw content opens with a directive, or a slight misspelling of one. */
bool looks_like_scene(Bytes content);
