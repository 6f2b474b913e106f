/* The formats that assimp reads for us. It is large and trusts its input, so it is loaded only for
 * these, and relies on the front end to confine the job. */
#pragma once

#include "input/asset/asset.h"

bool looks_like_fbx(Bytes content);
bool fbx_read(Import *import, Bytes content, Asset *asset);

/* A DAE file, or a ZAE: a zip of one with its images. */
bool looks_like_collada(Bytes content);
bool collada_read(Import *import, Bytes content, Asset *asset);

bool looks_like_3ds(Bytes content);
bool threeds_read(Import *import, Bytes content, Asset *asset);
