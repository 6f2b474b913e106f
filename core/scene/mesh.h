/* Indexed triangles, as a model file gave them. */
#pragma once

#include "base/names.h"
#include "base/quad.h"
#include "base/vector.h"

typedef struct {
    float u, v;
} Uv;

typedef struct {
    uint32_t at[3];
} Corners;

/* Every index is in range and every number finite. An optional array is NULL if no triangle has
 * the attribute; a triangle that lacks it has NO_INDEX in its first corner. Index arrays may be
 * one and the same. */
typedef struct {
    /* Positions are relative to this, so that floats keep the detail of a far-off model. */
    Vec3 origin;
    Bounds bounds; /* with the origin added */

    /* Some triangle uses each of them. Vertices that coincide in the file coincide here. */
    Float3 *positions;
    uint32_t position_count;

    Corners *triangles;
    uint32_t triangle_count;

    /* Optional; a triangle without them is flat. They have unit length. Each is turned to the side
     * of its triangle before use, so neighbours of opposite winding can share one. */
    Float3 *normals;
    Corners *normal_corners;

    /* Optional, one a normal: along +u. The fourth lane, 1 or -1, times the cross product of the
     * normal and the tangent is along +v. */
    Quad *tangents;

    Uv *uvs;        /* optional; v runs up the image */
    Uv *second_uvs; /* optional, and numbered alike */
    Corners *uv_corners;

    /* Optional, packed as sRGB texels with alpha. 0 stands for none, so clear black is 1. */
    uint32_t *colors;
    Corners *color_corners; /* NULL if there is one colour a position */

    /* Optional, one a triangle: an index in Scene.materials, or NO_INDEX for the shape's own. */
    uint32_t *materials;

    /* Left to scene_prepare: for a mesh with many copies, a few positions that stand for its hull.
     */
    Float3 *extremes;
} Mesh;
