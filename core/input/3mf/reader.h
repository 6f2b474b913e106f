/* What the files of the 3MF reader share. */
#pragma once

#include "input/3mf/slicer.h"
#include "input/asset/asset.h"

/* A resource's id counts within one part of the package. */
typedef struct {
    uint32_t part, id;
} ResourceKey;

typedef enum {
    RESOURCE_OBJECT,
    RESOURCE_TEXTURE,
    RESOURCE_BASE_MATERIALS, /* and mixtures of them */
    RESOURCE_COLORS,
    RESOURCE_COORDINATES,
    RESOURCE_LAYERS,
} ResourceKind;

enum { MAX_LAYERS = 8 };

typedef struct {
    ResourceKind kind;
    ResourceKey key;
    size_t first, count; /* its items, in the reader's list for its kind */
    union {
        struct {
            uint32_t mesh; /* in the asset, or NO_INDEX */
            bool is_aid;   /* of the type "other", such as a slicer's modifier */
            enum { UNCOUNTED, COUNTING, COUNTED } state;
            double instance_count;
        } object;
        struct {
            uint32_t part; /* or NO_INDEX if it is missing */
            const char *name;
            Texture sampling;
        } texture;
        uint32_t texture_resource; /* of coordinates */
        struct {
            uint32_t groups[MAX_LAYERS]; /* resources */
            uint8_t count;
            uint8_t multiplies; /* a bit for each that isn't mixed by its alpha */
        } layers;
    };
} Resource;

/* An object's component, or an item of the build. */
typedef struct {
    ResourceKey object;
    Affine transform;
    Place place;
} Component;

typedef struct {
    uint32_t indices[MAX_LAYERS];
} LayerIndices;

/* A triangle's properties, resolved. */
typedef struct {
    uint32_t material; /* in the asset, or NO_INDEX */
    bool has_colors, has_uvs;
    uint32_t colors[3];
    Uv uvs[3];
} SurfaceProperty;

/* The mesh that is being read. The lists of appearances end at the last triangle that has one. */
typedef struct {
    LIST(Vec3) vertices;
    LIST(Corners) triangles, color_corners, uv_corners;
    LIST(uint32_t) materials, colors;
    LIST(Uv) uvs;
    size_t stated_vertices, stated_triangles; /* painting adds more */
    uint32_t group, index;                    /* the object's pid and pindex, or NO_INDEX */
    const SlicerObject *settings;             /* or NULL */
    size_t volume;                            /* the first of those that may be still to come */
} PendingMesh;

typedef struct {
    Import *import;
    Job *job;
    Asset *asset;
    Package package;
    Slicer slicer;
    uint32_t root, part; /* the package's main part, and the one being read */
    bool in_application; /* the metadata being read is that */

    NameTable keys; /* numbered as the resources */
    LIST(Resource) resources;
    LIST(Component) components, items;
    LIST(uint32_t) colors; /* sRGB texels */
    LIST(Uv) coordinates;
    LIST(LayerIndices) layers;
    LIST(uint32_t) constituents; /* the colours that the current composite materials mix */
    PendingMesh mesh;

    NameTable material_keys; /* numbered as the asset's materials */
    NameTable skipped;       /* what has been warned of */
} ThreeMf;

/* Adds one with the element's id. It becomes the current one. */
bool threemf_add_resource(ThreeMf *reader, const XmlElement *element, Resource resource);

static inline Resource *threemf_current(const ThreeMf *reader) {
    return &reader->resources.items[reader->resources.count - 1];
}

/* NULL if there is none so far. */
static inline Resource *threemf_find(const ThreeMf *reader, ResourceKey key) {
    uint32_t index = names_find(&reader->keys, BYTES_OF_VALUE(key));
    return index == NO_INDEX ? NULL : &reader->resources.items[index];
}

/* Warns once for each `what`, which must be a constant. */
bool threemf_skip(ThreeMf *reader, Place place, const char *what);

/* For a volume that isn't printed. Only a negative one would have changed the picture. */
static inline bool threemf_skip_volume(ThreeMf *reader, const SlicerVolume *volume) {
    return volume->role != VOLUME_NEGATIVE ||
           threemf_skip(reader, (Place){reader->asset->path, 0},
                        "the slicer's negative parts, so what they cut away is drawn");
}
