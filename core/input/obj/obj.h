/* Wavefront OBJ. */
#pragma once

#include "input/mtl/binding.h"

bool looks_like_obj(Bytes content);
bool obj_read(Import *import, Bytes content, Asset *asset);

/* Fills an empty builder on all workers. The faces' materials are numbered as the `usemtl` names,
 * which are terminated copies; they are NO_INDEX before the first. */
bool obj_parse(MeshBuilder *builder, Bytes content, MtlReferences *references);
