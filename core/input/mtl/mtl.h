/* MTL files, as they are written. What the lines mean is for rules.h to say. */
#pragma once

#include "base/names.h"
#include "scene/material.h"

enum { MAPPED_COLORS = TEXTURE_EMISSION + 1, MTL_TF = MAPPED_COLORS, MTL_COLORS };

typedef enum { MTL_NS, MTL_NI, MTL_D, MTL_TR, MTL_ILLUM, MTL_SCALARS } MtlScalar;

typedef struct {
    Bytes file;
    size_t line;
    Texture map;    /* its options */
    float strength; /* -bm */
    bool from_norm;
} MapLine;

typedef struct Library Library;

/* What isn't given is 0. Numbers are finite, and may be negative. */
typedef struct {
    Library *library;
    Bytes name;
    size_t line;
    Color colors[MTL_COLORS]; /* by TextureSlot, then Tf */
    float scalars[MTL_SCALARS];
    bool has_color[MTL_COLORS], has_scalar[MTL_SCALARS];
    uint32_t maps[TEXTURE_SLOTS]; /* indices in the library's maps, or NO_INDEX */
} Definition;

/* It stays where it was made, and so do its definitions once it is read. */
struct Library {
    const char *file;
    NameTable names;
    LIST(Definition) definitions; /* the first of each name, numbered as in `names` */
    LIST(MapLine) maps;

    bool literal; /* the scene itself uses it; mtl_bind_scene says so */

    /* The first line that the exporter rules pass over but the literal rules refuse, in a material
     * without `illum`. The text is NULL if there is none. */
    Warning deferred_error;
};

/* Reads decoded text, which must outlive the library. `skipped` holds the keywords that have been
 * warned of. NULL on failure. */
Library *mtl_read(Job *job, const char *file, Bytes text, NameTable *skipped);

/* A nameless material with this image as its `map_Kd`. NULL on failure. */
const Definition *mtl_for_image(Job *job, const char *path);

static inline const MapLine *definition_map(const Definition *definition, TextureSlot role) {
    uint32_t index = definition->maps[role];
    return index == NO_INDEX ? NULL : &definition->library->maps.items[index];
}

static inline bool definition_is_literal(const Definition *definition) {
    return definition->library->literal && !definition->has_scalar[MTL_ILLUM];
}
