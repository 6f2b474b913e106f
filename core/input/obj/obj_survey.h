/* The first of two passes over an OBJ file. It counts, so that the second can write each number
 * straight to its place, and it reads all that is not geometry. */
#pragma once

#include "input/obj/obj.h"
#include "input/text/chunks.h"

typedef enum { OBJ_VERTEX, OBJ_UV, OBJ_NORMAL, OBJ_FACE, OBJ_OTHER } ObjKeyword;

enum { OBJ_ATTRIBUTES = OBJ_FACE, MAX_SKIPPED_KINDS = 32 };

typedef struct {
    size_t of[OBJ_ATTRIBUTES], triangles;
} ObjCounts;

/* From this triangle of a chunk on, faces have this material and smoothing group. */
typedef struct {
    size_t first_triangle;
    Reference usemtl;  /* the name's `data` is NULL if the material stays as it was */
    uint32_t material; /* its number */
    uint32_t group;
} ObjRun;

typedef struct {
    ObjCounts counts, before;
    size_t loose; /* the corners of lines, points and broken faces */
    bool has_colors, has_polygons;
    LIST(ObjRun) runs; /* the last has no faces, and hands its state to the next chunk */
    ReferenceList libraries, skipped;
} ObjChunk;

typedef struct {
    ObjChunk *chunks;
    ObjCounts totals;
    bool has_colors, has_polygons;
    bool mixes_groups;
    uint32_t group; /* that of all faces, unless they are mixed */
    ReferenceList skipped;
} ObjSurvey;

static inline ObjKeyword obj_keyword(Bytes word) {
    int first = word.data[0] | 0x20, last = word.data[word.size - 1] | 0x20;
    if (word.size == 1)
        return first == 'v' ? OBJ_VERTEX : first == 'f' ? OBJ_FACE : OBJ_OTHER;
    if (word.size == 2 && first == 'v')
        return last == 't' ? OBJ_UV : last == 'n' ? OBJ_NORMAL : OBJ_OTHER;
    return OBJ_OTHER;
}

/* Also fills in the references. */
bool obj_survey(Chunks *chunks, ObjSurvey *survey, MtlReferences *references);

/* Whether it has skipped lines, curves or broken faces. */
bool obj_has_curves(const ObjSurvey *survey);

/* One warning for each kind of line that was skipped, unless it would hardly have shown. */
bool obj_warn_of_skipped(const Chunks *chunks, const ObjSurvey *survey);

void obj_survey_free(const Chunks *chunks, ObjSurvey *survey);
