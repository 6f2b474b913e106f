/* Lays one model's faces over the other's, and cuts them where the two part. */
#pragma once

#include "diff/appearance.h"
#include "diff/face_tree.h"

typedef enum {
    PATCH_KEPT,
    PATCH_ADDED,
    PATCH_REMOVED,
    PATCH_RECOLORED,
    PATCH_SLIGHTLY_ADDED, /* these two lie so near the other model that they hardly show */
    PATCH_SLIGHTLY_REMOVED,
    PATCH_KINDS,
} PatchKind;

typedef LIST(Face) Faces;

/* The later model's whole surface, and what the earlier one had besides. */
typedef struct {
    Faces of[PATCH_KINDS];
} Patches;

typedef struct {
    Soup soup;
    Appearance appearance;
    FaceTree tree;
    bool *has_twin; /* for each face: the other model has the very same */
} Revision;

/* Adds the faces of `own` to the patches. What lies farther than the tolerance from `other` gets
 * the kind `alone`, and the rest is added only if that is PATCH_ADDED. */
bool overlay(Job *job, const Revision *own, const Revision *other, double tolerance,
             PatchKind alone, Patches *patches);

/* Gives the kind `slight` to what lies of a kind within this distance from `other`. */
bool overlay_grade(Job *job, const Revision *other, double distance, PatchKind kind,
                   PatchKind slight, Patches *patches);
