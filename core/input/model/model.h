/* Model files: OBJ and STL. */
#pragma once

#include "scene/mesh.h"

/* A name as the file gives it, and the line where it first stands. */
typedef struct {
    Bytes name; /* in the job's memory, and terminated; it may be empty */
    size_t line;
} Mention;

typedef LIST(Mention) MentionList;

/* Nothing in it refers to the file's content, which may be freed. */
typedef struct {
    /* It has a triangle or more. Its `materials` are indices in the list below, or NO_INDEX before
     * the first `usemtl`; the array is NULL if that list is empty. */
    Mesh mesh;
    MentionList materials; /* the distinct `usemtl` names that faces use */
    MentionList libraries; /* the distinct `mtllib` lines, each the whole rest of its line */
    bool has_bare_faces;   /* some face comes before any `usemtl` */
} Model;

/* Each reads a file's raw content, on all workers. `room` is how many more triangles
 * the limit on primitives allows. */
bool obj_read(Job *job, const char *file, Bytes content, size_t room, Model *model);
bool stl_read(Job *job, const char *file, Bytes content, size_t room, Model *model);

/* Whether content with no telling name is of that format. They look only at its start and size.
 * Ask about STL first. No scene or MTL file passes either. */
bool looks_like_stl(Bytes content);
bool looks_like_obj(Bytes content);
