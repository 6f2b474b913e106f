/* What a PLY header says: which records follow, and what each of their values means. */
#pragma once

#include "base/list.h"
#include "input/text/reference.h"

typedef enum { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef enum {
    PLY_NO_TYPE,
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
} PlyType;

typedef enum {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_U,
    PLY_V,
    PLY_TEXTURE, /* which of the TextureFile comments */
    PLY_INDICES, /* a list, as is the next */
    PLY_CORNER_UVS,
    PLY_IGNORED,
    PLY_ROLES
} PlyRole;

typedef struct {
    PlyRole role;
    PlyType type;
    PlyType count_type; /* of a list */
    bool optional;      /* a line of text may end before it */
} PlyProperty;

typedef enum { PLY_VERTICES, PLY_FACES, PLY_STRIPS, PLY_EDGES, PLY_OTHERS } PlyKind;

typedef struct {
    Bytes name;
    PlyKind kind;
    size_t count;
    LIST(PlyProperty) properties;
    uint32_t roles; /* a bit for each that a property has */

    /* The values that stand for black and for white. */
    double black, white;
} PlyElement;

typedef struct {
    const char *file;
    PlyEncoding encoding;
    LIST(PlyElement) elements; /* exactly one has the vertices */
    ReferenceList textures;
    Bytes exporter;

    Bytes content;
    size_t body_offset, body_line;
    char line_end; /* the last byte of one */
} PlyLayout;

bool ply_read_header(Job *job, const char *file, Bytes content, PlyLayout *layout);

/* Only the first property with a role keeps it. */
static inline bool ply_add_property(Job *job, PlyElement *element, PlyProperty property) {
    property.role = element->roles >> property.role & 1 ? PLY_IGNORED : property.role;
    element->roles |= 1U << property.role;
    return list_push(job, &element->properties, property);
}

/* Whether an element's roles include all from `first` to `last`. */
static inline bool ply_has(uint32_t roles, PlyRole first, PlyRole last) {
    uint32_t wanted = (2U << last) - (1U << first);
    return (roles & wanted) == wanted;
}

/* Some old files have only carriage returns. */
static inline char ply_line_end(Bytes text) {
    size_t at = 0;
    while (at < text.size && text.data[at] != '\n' && text.data[at] != '\r')
        at++;
    while (at < text.size && text.data[at] == '\r')
        at++;
    return at < text.size && text.data[at] != '\n' ? '\r' : '\n';
}
