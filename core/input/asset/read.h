/* From a model's file to its asset, by whichever reader its format has. */
#pragma once

#include "input/asset/asset.h"

/* `order` is that of the scene's directive that names the file, or 0. */
bool asset_read(Import *import, uint32_t file, size_t order, Asset *asset);

/* Completes the materials, once all models are read. Only for an asset whose materials can show. */
bool asset_bind(Import *import, Asset *asset, bool needs_default);

/* Fails with FAULT_UNSUPPORTED if the name or the content shows another format than a scene's or a
 * model's. */
bool check_renderable(Job *job, const char *path, Bytes content);
