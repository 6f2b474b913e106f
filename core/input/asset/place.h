/* Puts assets into a scene: each mesh once, and a shape for each instance of each copy. */
#pragma once

#include "input/asset/materials.h"

typedef struct {
    uint32_t index;        /* in the scene; NO_INDEX until a copy needs it */
    bool has_materials;    /* its faces' indices are the scene's by now */
    bool has_bare_faces;   /* some take the shape's material */
    uint32_t any_material; /* one that its faces use, unless some are bare */
} PlacedMesh;

/* An asset, and what its copies share. It must stay where it is until placer_finish. */
typedef struct {
    Asset asset;
    PlacedMesh *meshes; /* NULL until the first copy */
    uint32_t *
        face_materials; /* for each of its materials: the index in the scene, once a face uses it */
    bool told_unmapped;
} Prototype;

typedef struct {
    Import *import;
    Scene *scene;
    MaterialSet materials;
    Asset own;              /* the materials that the scene file names, and their images */
    size_t primitive_count; /* a shape counts as one, and a mesh as its further triangles */
    const Asset *sole;      /* the scene is this asset alone, as it stands; or NULL */
    uint32_t environment;   /* the ticket of its image, or NO_INDEX */
} Placer;

void placer_start(Placer *placer, Import *import, Scene *scene);

/* In both, the shape's material is an index in the placer's own, or NO_INDEX for the default. That
 * of a recolored shape is one in the scene already. */
bool place_shape(Placer *placer, Shape shape);

/* The copy's transform and material apply to all the asset's instances. */
bool place_copy(Placer *placer, Prototype *prototype, const Shape *copy, Place place);

/* Adds a light, moved by the map. */
bool place_light(Placer *placer, Light light, const Affine *map, Place place);

/* Asks for the image of the scene's environment. */
bool place_environment(Placer *placer, ImageSource source, double strength, double degrees);

/* Completes the scene's materials and images, and chooses its up axis. */
bool placer_finish(Placer *placer);
