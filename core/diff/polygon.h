/* Convex polygons in space, cut by planes (Sutherland and Hodgman 1974). */
#pragma once

#include "diff/face_tree.h"

enum { MAX_CORNERS = 20, PRISM_PLANES = 5 };

typedef struct {
    int count;
    Vec3 at[MAX_CORNERS];
} ConvexPolygon;

/* The points p with normal . p <= offset. */
typedef struct {
    Vec3 normal;
    double offset;
} HalfSpace;

/* A face, thickened on all sides. */
typedef struct {
    HalfSpace sides[PRISM_PLANES];
} Prism;

/* False if the face has no area. */
bool prism_around(const Face *face, double margin, Prism *prism);

void polygon_from_face(const Face *face, ConvexPolygon *polygon);

/* Keeps the part inside. `outside`, unless it is NULL, gets the rest. */
void polygon_clip(ConvexPolygon *polygon, HalfSpace space, ConvexPolygon *outside);

double polygon_area(const ConvexPolygon *polygon);
double polygon_perimeter(const ConvexPolygon *polygon);
Box polygon_box(const ConvexPolygon *polygon);
