/* MTL files, as they are written. What the lines mean is for rules.h to say. */
#pragma once

#include "base/names.h"
#include "base/spelling.h"
#include "input/text/lexer.h"
#include "scene/material.h"

/* The first four are numbered as the slots of their maps. */
typedef enum {
    MTL_KA = TEXTURE_AMBIENT,
    MTL_KD = TEXTURE_COLOR,
    MTL_KS = TEXTURE_SPECULAR_COLOR,
    MTL_KE = TEXTURE_EMISSION,
    MTL_TF,
    MTL_PS,
    MTL_COLORS
} MtlColor;

typedef enum {
    MTL_NS,
    MTL_NI,
    MTL_D,
    MTL_TR,
    MTL_ILLUM,
    MTL_PR,
    MTL_PM,
    MTL_PC,
    MTL_PCR,
    MTL_ANISO,
    MTL_ANISOR,
    MTL_SCALARS
} MtlScalar;

typedef struct {
    Bytes file;
    size_t line;
    Texture texture; /* its options */
    float strength;  /* -bm */
    bool
        second_choice; /* `bump`, `decal` or `refl`, which yield to `norm`, `map_Kd` and `map_Pm` */
    Bytes content;     /* an image that a model embeds; see described.h */
} MapLine;

typedef struct Library Library;

/* What isn't given is 0. Numbers are finite, and may be negative. */
typedef struct {
    Library *library;
    Bytes name;
    size_t line;
    Color colors[MTL_COLORS];
    float scalars[MTL_SCALARS];
    bool has_color[MTL_COLORS], has_scalar[MTL_SCALARS];
    uint32_t maps[TEXTURE_SLOTS]; /* indices in the library's maps, or NO_INDEX */
    size_t pbr_line;              /* the first with Pr, Pm or another key of that extension */
} Definition;

/* It stays where it was made, and so do its definitions once it is read. */
struct Library {
    const char *file;
    NameTable names;
    LIST(Definition) definitions; /* the first of each name, numbered as in `names` */
    LIST(MapLine) maps;
    bool from_blender;  /* a comment at its top says so */
    bool linear_colors; /* or else an exporter's colours are sRGB */
    bool literal;       /* the scene itself uses it; mtl_bind_scene says so */

    /* The first line that the exporter rules pass over but the literal rules refuse, in a material
     * without `illum`. The text is NULL if there is none. */
    Warning deferred_error;
};

/* Reads decoded text, which must outlive the library. `skipped` holds the keywords that have been
 * warned of. NULL on failure. */
Library *mtl_read(Job *job, const char *file, Bytes text, NameTable *skipped);

/* Adds the materials that start at the lexer's `newmtl` line, in text of another kind. It leaves
 * the lexer at their last line. */
bool mtl_read_embedded(Lexer *lexer, Library *library, NameTable *skipped);

bool mtl_is_keyword(Bytes word);

/* Those that raypost draws. */
void mtl_offer_keywords(Guess *guess);

/* A nameless material with this image as its `map_Kd`. NULL on failure. */
const Definition *mtl_for_image(Job *job, const char *path);

static inline const MapLine *definition_map(const Definition *definition, TextureSlot slot) {
    uint32_t index = definition->maps[slot];
    return index == NO_INDEX ? NULL : &definition->library->maps.items[index];
}

static inline bool definition_is_literal(const Definition *definition) {
    return definition->library->literal && !definition->has_scalar[MTL_ILLUM];
}

static inline Place definition_place(const Definition *definition, size_t line) {
    return (Place){definition->library->file, line};
}
