/* The Stanford polygon format, as text or in either byte order. */
#pragma once

#include "input/asset/asset.h"

bool looks_like_ply(Bytes content);
bool ply_read(Import *import, Bytes content, Asset *asset);
