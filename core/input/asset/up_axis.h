/* Which way is up in a model. */
#pragma once

#include "input/asset/asset.h"

/* Tight bounds of its instances, once they are turned. */
bool asset_bounds(Job *job, const Asset *asset, Affine turn, Bounds *bounds);

/* What its format says, or else what its maker and its shape suggest. */
bool asset_up_axis(Job *job, const Asset *asset, UpAxis *up);

/* For the scene. `sole` is the asset that all its shapes come from untransformed, or NULL. */
bool choose_up_axis(const Import *import, const Asset *sole, UpAxis *up);
