/* The scene language. */
#pragma once

#include "input/model/model.h"
#include "scene/scene.h"

/* No number in a scene or material, and no scale or its inverse, goes beyond this. That leaves a
 * float room for products and squares. */
#define MAX_MAGNITUDE 1e12

/* What a scene names but doesn't hold, in the order first named. The names are views of the text,
 * and not terminated. */
typedef struct {
    MentionList libraries; /* each the whole rest of its line */
    MentionList materials;
    MentionList models;
} SceneNames;

/* Reads decoded text into an empty scene, and leaves the names to the caller: a shape's `mesh` is
 * an index in `models` and, unless it is recolored, its `material` is one in `materials` or
 * NO_INDEX. */
bool scene_file_read(Job *job, const char *file, Bytes text, Scene *scene, SceneNames *names);

/* Only the models, without regard to what else the text says. */
bool scene_file_models(Job *job, const char *file, Bytes text, MentionList *models);

/* Whether raw content opens with a directive, or a slight misspelling of one. */
bool looks_like_scene(Bytes content);

/* The refusal for the limit on primitives. */
bool scene_fail_primitives(Job *job, Place place);
