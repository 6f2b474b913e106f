/* glTF 2.0, as JSON or as GLB. */
#pragma once

#include "input/asset/asset.h"

bool looks_like_gltf(Bytes content);
bool gltf_read(Import *import, Bytes content, Asset *asset);
