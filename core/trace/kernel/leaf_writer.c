/* Turns a few neighbouring triangles into the rows and the box of a leaf. */
#include "trace/kernel/leaves.h"
#include "trace/kernel/split.h"
#include "trace/kernel/vec.h"

/* Visiting a leaf costs as much as testing this many full leaves' triangles. */
enum { LEAF_VISIT_COST = 3 };

/* Triangles in the tree's space, and their boxes. */
typedef struct {
    _Alignas(64) float rows[TRIANGLE_ROWS][MAX_LEAF_TRIANGLES];
    float low[3][MAX_LEAF_TRIANGLES], high[3][MAX_LEAF_TRIANGLES];
    Box bounds;
    float largest; /* half area of any one box */
} Patch;

INLINE void copy_corners(const Mesh *mesh, const uint32_t *triangles, uint32_t count,
                         Patch *patch) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = mesh->triangles[triangles[i]].at;
#pragma GCC unroll 9
        for (int row = 0; row < TRIANGLE_NUMBER_ROW; row++)
            patch->rows[row][i] = mesh->positions[corners[row / 3]].at[row % 3];
        memcpy(&patch->rows[TRIANGLE_NUMBER_ROW][i], &triangles[i], sizeof(float));
    }
}

INLINE void place_corners(const LeafWriter *writer, uint32_t count, Patch *patch) {
    Vec low = vec_of(splat(INFINITY)), high = vec_of(splat(-INFINITY));
    Lanes largest = ZERO;
    for (uint32_t first = 0; first < count; first += LANES) {
        Mask used = lanes_below((int32_t)(count - first));
        Vec corners[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            Vec own = vec_pick(used, vec_of_rows(&patch->rows[3 * i], first), vec_of(ZERO));
            corners[i] =
                vec_add(times_rows(writer->placing->turn, own), vec_splat(&writer->placing->shift));
            vec_store_rows(&patch->rows[3 * i], first, corners[i]);
        }
        Vec own_low = vec_min(vec_min(corners[0], corners[1]), corners[2]);
        Vec own_high = vec_max(vec_max(corners[0], corners[1]), corners[2]);
        vec_store_rows(patch->low, first, own_low);
        vec_store_rows(patch->high, first, own_high);
        low = vec_pick(used, vec_min(low, own_low), low);
        high = vec_pick(used, vec_max(high, own_high), high);
        largest = max(largest, half_areas(vec_sub(own_high, own_low)));
    }
    patch->bounds = (Box){{least_lane(low.x), least_lane(low.y), least_lane(low.z)},
                          {greatest_lane(high.x), greatest_lane(high.y), greatest_lane(high.z)}};
    patch->largest = greatest_lane(largest);
}

/* Any direction gives a true slab, and the normal of any of the triangles a thin one. */
INLINE Quad slab_around(const Patch *patch, uint32_t count) {
    Vec a = vec_of_column(patch->rows, count / 2);
    Vec normal = unit(cross(vec_sub(vec_of_column(&patch->rows[3], count / 2), a),
                            vec_sub(vec_of_column(&patch->rows[6], count / 2), a)));
    Lanes low = splat(INFINITY), high = -low;
    for (uint32_t first = 0; first < count; first += LANES) {
        Mask used = lanes_below((int32_t)(count - first));
        Vec heights = {dot(normal, vec_of_rows(patch->rows, first)),
                       dot(normal, vec_of_rows(&patch->rows[3], first)),
                       dot(normal, vec_of_rows(&patch->rows[6], first))};
        low = pick(used, min(low, vec_least(heights)), low);
        high = pick(used, max(high, vec_greatest(heights)), high);
    }
    float bottom = least_lane(low), top = greatest_lane(high);
    float half_thickness = (top - bottom) / 2 + box_padding(patch->bounds) + 1e-18f;
    return (Quad){normal.x[0], normal.y[0], normal.z[0], -(top + bottom) / 2} / half_thickness;
}

static uint16_t sheer_bits(const MeshPlacing *placing, const uint32_t *triangles, uint32_t count) {
    const World *world = placing->world;
    uint16_t bits = 0;
    for (uint32_t i = 0; world->sheer && i < count; i++) {
        uint32_t material = object_material(&world->objects[placing->object], triangles[i]);
        bits |= (uint16_t)(!material_is_opaque(&world->scene->materials.items[material]) << i);
    }
    return bits;
}

/* Rows close up in a buffer, where each may spill into the next. */
INLINE void write_rows(float *to, const Patch *patch, uint32_t count) {
    float packed[TRIANGLE_ROWS * MAX_LEAF_TRIANGLES];
#pragma GCC unroll 10
    for (size_t row = 0; row < TRIANGLE_ROWS; row++)
        memcpy(packed + row * count, patch->rows[row], sizeof patch->rows[row]);
    memcpy(to, packed, TRIANGLE_ROWS * count * sizeof(float));
}

static float cost_of(const LeafWriter *writer, const Run *run) {
    return box_half_area(run->bounds) *
           (float)(LEAF_VISIT_COST * writer->placing->leaf_size + run->count);
}

/* Centres say nothing of size, so a leaf with a large triangle gets a second opinion. */
static bool write_apart(LeafWriter *writer, const Patch *patch, const uint32_t *triangles,
                        uint32_t count, float *rows) {
    Box boxes[MAX_LEAF_TRIANGLES];
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = box_numbered((Box){{patch->low[0][i], patch->low[1][i], patch->low[2][i]},
                                      {patch->high[0][i], patch->high[1][i], patch->high[2][i]}},
                                triangles[i]);
    Run whole = run_of(boxes, count, 0), left = whole, right = run_split(writer->job, &left);
    if (cost_of(writer, &left) + cost_of(writer, &right) >= cost_of(writer, &whole))
        return false;
    uint32_t sorted[MAX_LEAF_TRIANGLES] = {0};
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = box_number(&boxes[i]);
    write_leaves(writer, sorted, left.count, rows);
    write_leaves(writer, sorted + left.count, right.count, rows + TRIANGLE_ROWS * left.count);
    return true;
}

void write_leaves(LeafWriter *writer, const uint32_t *triangles, uint32_t count, float *rows) {
    if (count == 0)
        return;
    const MeshPlacing *placing = writer->placing;
    Patch patch;
    copy_corners(placing->world->objects[placing->object].mesh, triangles, count, &patch);
    place_corners(writer, count, &patch);
    if (count > 1 && 2 * patch.largest > box_half_area(patch.bounds) &&
        write_apart(writer, &patch, triangles, count, rows))
        return;
    write_rows(rows, &patch, count);
    Leaf leaf = {patch.bounds,
                 {.triangles = rows,
                  .object = placing->object,
                  .sheer = sheer_bits(placing, triangles, count),
                  .count = (uint8_t)count,
                  .kind = CHILD_TRIANGLES,
                  .slab = slab_around(&patch, count)}};
    (void)list_push(writer->job, &writer->leaves, leaf);
}
