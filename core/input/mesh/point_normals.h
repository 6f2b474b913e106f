#pragma once

#include "input/mesh/spacing.h"

/* Fits a plane to the points within about `reach` of each chosen one (Hoppe et al. 1992), and gives
 * its normal, of any length and to either side. `on_surface` says whether most of them fit well. */
bool points_fit_normals(Job *job, const Vec3 *points, const PointList *chosen, double reach,
                        Float3 *normals, bool *on_surface);
