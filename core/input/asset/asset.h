/* What a model file holds, whatever its format. A reader fills one in:
 *
 *     MeshBuilder builder = asset_mesh_builder(import, asset);
 *     ...                                                      // see mesh/builder.h
 *     uint32_t mesh;
 *     return asset_add_mesh(import, asset, &builder, &mesh) &&
 *            asset_add_instance(import, asset, mesh, NO_INDEX, affine_identity());
 *
 * It finds and decodes no image, and needn't ask what is used: only the meshes that have instances,
 * their materials, and the images of those enter the scene. */
#pragma once

#include "input/files/missing.h"
#include "input/files/model_format.h"
#include "input/mesh/builder.h"
#include "scene/options.h"
#include "scene/scene.h"

/* What the readers of one request share. */
struct Import {
    Job *job;
    const Options *options;
    const Scene *scene; /* its look is settled: ask scene_is_physical */
    bool lone_model;    /* there is no scene file */
    FileSet *fileset;
    MissingFiles *missing;
    size_t triangle_count;        /* in the meshes so far */
    NameList variants;            /* of the models so far */
    struct LibrarySet *libraries; /* for mtl/ to keep */
};

typedef enum {
    IMAGE_BY_SLOT, /* required as a colour or opacity; otherwise its loss is a warning */
    IMAGE_REQUIRED,
    IMAGE_IDLE, /* it can't change the picture, so it is neither decoded nor missed */
} ImageNeed;

/* Several sources may name one file or hold the same `content`, which is then decoded once. */
typedef struct {
    Bytes name;     /* of a file, as the model spells it; or of the content, for messages */
    Place named_at; /* the name is a path from this file */
    Bytes content;  /* an embedded image, in the model's content or the job's memory; or no data */
    ImageNeed need;
} ImageSource;

/* Of all the shapes that have a material. */
typedef struct {
    bool on_curved_shape;
    bool unpainted; /* some shape shows its own colour */
} MaterialUse;

/* Completes a material that depends on what its images turn out to hold. By now each texture's
 * `image` is an index in the scene's images, and the slot of an image that was lost is empty. */
typedef bool MaterialRules(const Import *import, const void *origin, MaterialUse use,
                           Material *material);

typedef struct {
    Material material;    /* each texture's `image` is an index in the asset's images */
    MaterialRules *rules; /* optional */
    const void *origin; /* optional, for the rules; materials of one origin are one in the scene */
    Place defined_at;   /* optional, for messages */
    bool names_no_filter; /* then its small images are taken for pixel art, and get hard texels */
    uint32_t tile;        /* left to udim.h: which tile a copy of the origin is for */
} AssetMaterial;

typedef struct {
    uint32_t mesh;
    uint32_t material; /* of the faces that have none; NO_INDEX leaves that to the scene */
    Affine to_model;
} AssetInstance;

typedef struct {
    const char *name; /* "" if it has none */
    Camera camera;
    const char *node_name; /* optional; the option `camera` takes it too */
    double aspect;         /* width over height, or 0 to leave that to the request */
} AssetCamera;

/* Numbers are finite, and in the model's own space. Names lie in the job's memory. */
struct Asset {
    /* Set before the reader is called. */
    const char *path;
    const ModelFormat *format;
    size_t order; /* of the scene's directive that first names it, or 0 */

    LIST(Mesh) meshes; /* their `materials` are indices in the list below, or NO_INDEX */
    LIST(AssetInstance) instances;
    LIST(AssetMaterial) materials;
    LIST(ImageSource) images;
    LIST(AssetCamera) cameras;
    LIST(Light) lights;
    NameList variants;

    /* For the faces that neither the model nor the scene gives a material. With NO_INDEX they are
     * clay, or white in a classic scene. */
    uint32_t default_material;

    const char *exporter; /* or NULL */
    UpAxis up;            /* UP_AUTO if the format doesn't say */
    double unit;          /* in metres; 0 if the format doesn't say */

    /* Optional: adds the materials, for a format in which they depend on the other files of the
     * request. It is called once all models are read, and only if the materials can show. */
    bool (*bind)(Import *import, Asset *asset, bool needs_default);
    void *bind_context;
};

/* An empty builder that heeds the limit on primitives. */
MeshBuilder asset_mesh_builder(const Import *import, const Asset *asset);

/* Finishes a builder that has a triangle or more. */
bool asset_add_mesh(Import *import, Asset *asset, MeshBuilder *builder, uint32_t *index);

/* Takes any transform: one that flattens the mesh is made invertible, and one that leaves it no
 * area adds nothing. */
bool asset_add_instance(const Import *import, Asset *asset, uint32_t mesh, uint32_t material,
                        Affine to_model);

bool asset_add_material(const Import *import, Asset *asset, AssetMaterial material,
                        uint32_t *index);

/* For faces whose material is lost, whatever the scene would give them. */
bool asset_add_clay(const Import *import, Asset *asset, uint32_t *index);

bool asset_add_image(const Import *import, Asset *asset, ImageSource source, uint32_t *index);

/* Reads a file that the model needs, such as a buffer; it lasts as long as the job. If it is
 * absent, `content` gets no data and the request is bound to fail or, under `missing=skip`, to
 * warn. So go on without it, and all that is missing will be told at once. `field` says where the
 * model names it, if no line can. */
bool import_side_file(Import *import, Place named_at, const char *field, Bytes name,
                      Bytes *content);

/* The refusal for the limit on primitives. */
bool fail_primitives(Job *job, Place place);
