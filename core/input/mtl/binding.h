/* MTL for the readers that use it: from `mtllib` and `usemtl` lines to an asset's materials. A
 * scene calls mtl_open_scene, reads its models, calls mtl_bind_scene, and then binds the models. */
#pragma once

#include "input/asset/asset.h"
#include "input/mtl/mtl.h"
#include "input/text/reference.h"

/* What a file says of MTL, in the order first said. The names must last as long as the job. */
typedef struct {
    ReferenceList libraries; /* the distinct `mtllib` lines, each the whole rest of its line */
    ReferenceList materials; /* the distinct `usemtl` names, which may be empty */
} MtlReferences;

/* Reads the libraries of an asset with one mesh, whose faces' materials are numbered as the names
 * are, and sets its `bind`. */
bool mtl_open_model(Import *import, Asset *asset, const MtlReferences *references);

/* For each of a scene's files: the materials that it defines itself, or NULL. */
typedef LIST(Library *) OwnLibraries;

/* Reads the materials at a scene's `newmtl` line into its file's library, which it makes if need
 * be. */
bool mtl_read_own(Import *import, Lexer *lexer, Library **library);

/* The scene's own materials go before those of any library. */
bool mtl_open_scene(Import *import, const OwnLibraries *own, const MtlReferences *references);

/* Adds one material to `own` for each name, and settles which libraries follow the literal rules.
 * If the scene `lacks_file`, that might have defined a name, so an unknown one is no error. */
bool mtl_bind_scene(Import *import, const MtlReferences *references, bool has_models,
                    bool lacks_file, Asset *own);
