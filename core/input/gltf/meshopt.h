/* EXT_meshopt_compression. */
#pragma once

#include "input/gltf/document.h"

/* Replaces a view's compressed bytes by what they stand for. */
bool gltf_meshopt_decode(Gltf *gltf, const cJSON *extension, Bytes *bytes);
