/* Tangents as MikkTSpace makes them (Mikkelsen 2008), which is what normal maps are baked for. */
#pragma once

#include "input/asset/asset.h"

/* For a finished mesh with UVs. Each triangle's tangents follow the normal map of its own material,
 * or else of `material`. A mesh that hasn't one normal a vertex is left without. */
bool tangents_generate(Job *job, Mesh *mesh, const AssetMaterial *materials, uint32_t material);
