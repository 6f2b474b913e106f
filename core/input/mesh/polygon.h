#pragma once

#include "scene/mesh.h"

/* Cuts anew each polygon whose fan of triangles strays outside its outline. Normals and map
 * coordinates stay with their corners. */
bool polygons_recut(Job *job, Mesh *mesh, const bool *continues_fan);
