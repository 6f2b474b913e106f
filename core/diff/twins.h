/* Finds the faces that two models have in common, which in most revisions is nearly all. */
#pragma once

#include "diff/overlay.h"

/* Fills in `has_twin` of both, from their soups and appearances. It may miss a pair whose corners
 * were rounded apart, which then costs the overlay some time. */
bool twins_find(Job *job, Revision revisions[2], double tolerance);
