/* From a file's bytes to its JSON and, in a GLB, its binary chunk. */
#pragma once

#include "input/gltf/document.h"

/* Call gltf_close even if this fails. */
bool gltf_open(Gltf *gltf, Bytes content);
void gltf_close(Gltf *gltf);

/* A URI from the JSON, as the file has it. */
Bytes gltf_full_uri(const Gltf *gltf, const char *uri);
