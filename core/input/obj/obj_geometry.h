/* The second pass over an OBJ file: the lines `v`, `vt`, `vn` and `f`. */
#pragma once

#include "input/obj/obj_survey.h"

/* Reads one chunk into a builder whose arrays have the sizes that the survey found. */
typedef struct {
    const MeshBuilder *builder;
    Float3 *colors;       /* optional, one a vertex; red is NaN where the vertex has none */
    const char *text_end; /* of the whole file */
    ObjCounts totals, so_far;

    /* What the chunk turned out to hold. */
    size_t faces, faces_with[OBJ_ATTRIBUTES];
    bool has_bad_normals, has_byte_colors;
    size_t bad_uv_line, bad_index_line; /* the first, or 0 */
} ObjReader;

bool obj_read_geometry(ObjReader *reader, Lexer *lexer);
