/* From files to a scene. */
#pragma once

#include "input/files/source.h"
#include "scene/options.h"
#include "scene/scene.h"

/* Finds the main file and reads it with all that it names. It heeds the options `main`, `missing`,
 * `look` and `up`; the others are the caller's to apply. `unused` gets the files that nothing
 * read, and may be NULL. */
bool scene_load(Job *job, const FileSource *source, const Options *options, Scene *scene,
                NameList *unused);

/* Adds the paths of the models that the main file names and of the files that it includes, if it is
 * a scene. It reads no model, and passes over whatever is wrong with the scene. */
bool scene_list_parts(Job *job, const FileSource *source, NameList *paths);
