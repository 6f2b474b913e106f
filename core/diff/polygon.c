#include "diff/polygon.h"

static HalfSpace half_space(Vec3 normal, Vec3 point, double margin) {
    return (HalfSpace){normal, vec3_dot(normal, point) + margin};
}

bool prism_around(const Face *face, double margin, Prism *prism) {
    Vec3 normal = face_normal(face);
    if (vec3_dot(normal, normal) == 0)
        return false;
    normal = vec3_unit(normal);
    for (int i = 0; i < 3; i++) {
        Vec3 from = face_corner(face, i), edge = vec3_sub(face_corner(face, (i + 1) % 3), from);
        prism->sides[i] = half_space(vec3_unit(vec3_cross(edge, normal)), from, margin);
    }
    prism->sides[3] = half_space(normal, face_corner(face, 0), margin);
    prism->sides[4] = half_space(vec3_scale(normal, -1), face_corner(face, 0), margin);
    return true;
}

void polygon_from_face(const Face *face, ConvexPolygon *polygon) {
    polygon->count = 3;
    for (int i = 0; i < 3; i++)
        polygon->at[i] = face_corner(face, i);
}

/* A full polygon is so round that it hardly misses a corner. */
static void add_corner(ConvexPolygon *polygon, Vec3 corner) {
    if (polygon && polygon->count < MAX_CORNERS)
        polygon->at[polygon->count++] = corner;
}

void polygon_clip(ConvexPolygon *polygon, HalfSpace space, ConvexPolygon *outside) {
    Vec3 corners[MAX_CORNERS];
    double heights[MAX_CORNERS];
    int count = polygon->count;
    for (int i = 0; i < count; i++) {
        corners[i] = polygon->at[i];
        heights[i] = vec3_dot(space.normal, corners[i]) - space.offset;
    }
    polygon->count = 0;
    if (outside)
        outside->count = 0;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        if ((heights[i] > 0) != (heights[last] > 0)) {
            double along = heights[last] / (heights[last] - heights[i]);
            Vec3 crossing =
                vec3_add(corners[last], vec3_scale(vec3_sub(corners[i], corners[last]), along));
            add_corner(polygon, crossing);
            add_corner(outside, crossing);
        }
        add_corner(heights[i] > 0 ? outside : polygon, corners[i]);
    }
}

double polygon_area(const ConvexPolygon *polygon) {
    const Vec3 *at = polygon->at;
    Vec3 sum = {0};
    for (int i = 2; i < polygon->count; i++)
        sum = vec3_add(sum, vec3_cross(vec3_sub(at[i - 1], at[0]), vec3_sub(at[i], at[0])));
    return vec3_length(sum) / 2;
}

double polygon_perimeter(const ConvexPolygon *polygon) {
    double sum = 0;
    for (int i = 0, last = polygon->count - 1; i < polygon->count; last = i++)
        sum += vec3_length(vec3_sub(polygon->at[i], polygon->at[last]));
    return sum;
}

Box polygon_box(const ConvexPolygon *polygon) {
    Box box = EMPTY_BOX;
    for (int i = 0; i < polygon->count; i++) {
        Quad corner = quad_of(float3(polygon->at[i]));
        box = box_join(box, (Box){corner, corner});
    }
    return box;
}
