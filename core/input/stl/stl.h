/* STL, binary and ASCII. */
#pragma once

#include "input/asset/asset.h"

bool looks_like_stl(Bytes content);
bool stl_read(Import *import, Bytes content, Asset *asset);

/* Fills an empty builder on all workers. */
bool stl_parse(MeshBuilder *builder, Bytes content);
