/* Point clouds, drawn as a mesh of dots that are sized by the points' spacing. */
#pragma once

#include "input/asset/asset.h"

typedef struct {
    const Vec3 *positions; /* those that aren't finite are passed over, as scanners mean them */
    size_t count;
    const uint32_t *colors; /* optional; see vertex_color */
    const Float3 *normals;  /* optional, and of any length: the dots become discs */
} PointCloud;

/* Adds the mesh, or gives NO_INDEX if there is no point to draw. A cloud that is denser than the
 * picture can show is thinned evenly. */
bool asset_add_points(Import *import, Asset *asset, PointCloud cloud, uint32_t *mesh);

/* For a model without faces: draws a builder's vertices, with their colours and normals, as the
 * asset's only instance, and frees them. */
bool asset_show_vertices(Import *import, Asset *asset, MeshBuilder *builder);
