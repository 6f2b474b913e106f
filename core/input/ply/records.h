/* Walks over the records of a PLY body, and says where one is damaged. */
#pragma once

#include "input/ply/cursor.h"

typedef struct {
    PlyCursor items; /* they are known to be there */
    PlyType type;
    size_t count;
} PlyList;

/* A role that the record lacks keeps its value. */
typedef struct {
    double values[PLY_ROLES];
    PlyList indices, corner_uvs;
} PlyRecord;

typedef enum { PLY_SOUND, PLY_CUT_OFF, PLY_BAD_VALUE, PLY_BAD_COUNT, PLY_BAD_INDEX } PlyFlaw;

/* A plain value: copy it to come back to a record. */
typedef struct {
    const PlyLayout *layout;
    const PlyElement *element;
    size_t record;    /* the number of the current one, from 1 */
    const char *next; /* where the one after it starts */
    size_t line;

    PlyFlaw flaw;
    PlyCursor flawed; /* where it was found */
    double value;     /* the bad count or index */
} PlyWalk;

PlyWalk ply_walk_start(const PlyLayout *layout);

/* These two move to the element's next record. They return false with the walk's `flaw` set. */
bool ply_read_record(PlyWalk *walk, PlyRecord *record);

/* This one finds only the lists. */
bool ply_skim_record(PlyWalk *walk, PlyRecord *record);

/* After a binary record that started at `start` and has only one list, counted in a byte: passes
 * over up to `most` more whose lists are as long, and returns their number. */
size_t ply_skip_alike(PlyWalk *walk, const char *start, PlyList list, size_t most);

/* Passes over this many records, at once if all have the same size. */
bool ply_skip_records(PlyWalk *walk, size_t count);

static inline bool ply_flawed(PlyWalk *walk, PlyFlaw flaw, PlyCursor at, double value) {
    walk->flaw = flaw;
    walk->flawed = at;
    walk->value = value;
    return false;
}

/* The list's next item. */
__attribute__((always_inline)) static inline bool ply_item(PlyWalk *walk, PlyList *list,
                                                           double *value) {
    return ply_value(&list->items, list->type, value) ||
           ply_flawed(walk, PLY_BAD_VALUE, list->items, 0);
}

/* Fails the job with the walk's flaw. */
bool ply_fail(Job *job, const PlyWalk *walk, size_t vertex_count);
