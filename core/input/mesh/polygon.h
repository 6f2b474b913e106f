#pragma once

#include "scene/mesh.h"

/* Cuts anew each polygon whose fan of triangles strays outside its outline. Attributes stay
 * with their corners, whose arrays must be distinct. */
bool polygons_recut(Job *job, Mesh *mesh, const bool *continues_fan);
