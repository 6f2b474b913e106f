/* The files that are parts of a scene, found without reading it as one. */
#pragma once

#include "input/files/fileset.h"

typedef LIST(uint32_t) FileList;

/* Fills an empty list with the files that the scene includes, at any depth, and `with_models` the
 * models that they all name. Files that include the scene in turn are left out, all together. */
bool scene_find_parts(FileSet *fileset, uint32_t scene, bool with_models, FileList *parts);
