/* The 3D Manufacturing Format: its core, its extensions for materials and production, and the
 * colours and parts that slicers keep beside them. */
#pragma once

#include "input/asset/asset.h"

bool looks_like_3mf(Bytes content);
bool threemf_read(Import *import, Bytes content, Asset *asset);
