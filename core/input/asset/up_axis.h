#pragma once

#include "input/asset/asset.h"

/* Whether the automatic camera takes z for up, and not y. The scene's shapes are placed by now, and
 * `sole` is the asset that they all come from untransformed, or NULL. */
bool choose_z_up(const Import *import, const Asset *sole);
