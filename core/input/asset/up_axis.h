/* Which way is up in a model. */
#pragma once

#include "input/asset/asset.h"

/* Tight bounds of its instances without specks, once they are turned. */
bool asset_bounds(Job *job, const Asset *asset, Affine turn, Bounds *bounds);

/* What its format says, or else what its maker and its shape suggest. */
bool asset_up_axis(Job *job, const Asset *asset, UpAxis *up);

/* The name of a program that writes OBJ or PLY with z up, if the text mentions one; or NULL. */
const char *find_z_up_exporter(Bytes text);
