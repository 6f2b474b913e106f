/* A glTF file while it is read. Each object is looked at when something drawn first refers to it,
 * and only once. */
#pragma once

#include <cjson/cJSON.h>

#include "input/asset/asset.h"

typedef enum {
    ACCESSORS,
    BUFFERS,
    BUFFER_VIEWS,
    CAMERAS,
    IMAGES,
    MATERIALS,
    MESHES,
    NODES,
    SAMPLERS,
    SCENES,
    SKINS,
    TEXTURES,
    LIGHTS,
    VARIANTS,
    TABLE_COUNT
} TableName;

/* One of the arrays that indices refer to. cJSON keeps them as linked lists. */
typedef struct {
    const char *name;
    uint32_t count;
    const cJSON **objects;
    void **loaded; /* what was made of each object, or NULL so far */
} Table;

typedef struct {
    Job *job;
    Import *import;
    Asset *asset;

    cJSON *root;
    size_t json_bytes;     /* charged for cJSON */
    LIST(Bytes) data_uris; /* that were kept from cJSON; see container.c */
    Bytes binary_chunk;    /* of a GLB */
    Table tables[TABLE_COUNT];

    bool has_triangles;        /* among what is shown */
    uint32_t variant;          /* the chosen one, or NO_INDEX */
    LIST(uint32_t) renumbered; /* scratch for triangles.c; all NO_INDEX between its calls */
    size_t work;               /* see gltf_spend */
    uint32_t warned;           /* a bit for each Omission */
} Gltf;

static inline Place gltf_place(const Gltf *gltf) {
    return (Place){gltf->asset->path, 0};
}

bool gltf_index_tables(Gltf *gltf);

/* Fills zeroed memory with what it makes of an object. */
typedef bool Loader(Gltf *gltf, const cJSON *json, uint32_t index, void *result);

/* The result of `size` bytes for a table's object. NULL on failure, or for NO_INDEX. */
void *gltf_load(Gltf *gltf, TableName table, uint32_t index, size_t size, Loader *load);

/* Counts steps that yield no primitive, such as morphing a vertex. By referring to the same data
 * again and again, a small file could ask for any number of them. */
bool gltf_spend(Gltf *gltf, size_t steps);
