/* The scene language. */
#pragma once

#include "input/mtl/binding.h"

/* What a scene names but doesn't hold, in the order first named. The names are views of the text,
 * and not terminated. */
typedef struct {
    MtlReferences mtl;
    ReferenceList models;
    Reference environment; /* its line is 0 if there is none */
    double environment_strength, environment_degrees;
} SceneNames;

/* Reads decoded text into an empty scene, and leaves the names to the caller: a shape's `mesh` is
 * an index in `models` and, unless it is recolored, its `material` is one in `mtl.materials` or
 * NO_INDEX. */
bool scene_file_read(Job *job, const char *file, Bytes text, Scene *scene, SceneNames *names);

/* Only the models, without regard to what else the text says. */
bool scene_file_models(Job *job, const char *file, Bytes text, ReferenceList *models);

/* Whether raw content opens with a directive, or a slight misspelling of one. */
bool looks_like_scene(Bytes content);
