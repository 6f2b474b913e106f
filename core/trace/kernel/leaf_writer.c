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
} TriangleBlock;

INLINE void copy_corners(const Mesh *mesh, const uint32_t *triangles, uint32_t count,
                         TriangleBlock *block) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = mesh->triangles[triangles[i]].at;
#pragma GCC unroll 9
        for (int row = 0; row < TRIANGLE_NUMBER_ROW; row++)
            block->rows[row][i] = mesh->positions[corners[row / 3]].at[row % 3];
        memcpy(&block->rows[TRIANGLE_NUMBER_ROW][i], &triangles[i], sizeof(float));
    }
}

INLINE void place_corners(const LeafWriter *writer, uint32_t count, TriangleBlock *block) {
    Vec low = vec_of(splat(INFINITY)), high = vec_of(splat(-INFINITY));
    Lanes largest = ZERO;
    for (uint32_t first = 0; first < count; first += LANES) {
        Mask used = lanes_below((int32_t)(count - first));
        Vec corners[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            Vec own = vec_pick(used, vec_of_rows(&block->rows[3 * i], first), vec_of(ZERO));
            corners[i] = vec_add(times_rows(writer->placement->turn, own),
                                 vec_splat(&writer->placement->shift));
            vec_store_rows(&block->rows[3 * i], first, corners[i]);
        }
        Vec own_low = vec_min(vec_min(corners[0], corners[1]), corners[2]);
        Vec own_high = vec_max(vec_max(corners[0], corners[1]), corners[2]);
        vec_store_rows(block->low, first, own_low);
        vec_store_rows(block->high, first, own_high);
        low = vec_pick(used, vec_min(low, own_low), low);
        high = vec_pick(used, vec_max(high, own_high), high);
        largest = max(largest, half_areas(vec_sub(own_high, own_low)));
    }
    block->bounds = (Box){{least_lane(low.x), least_lane(low.y), least_lane(low.z)},
                          {greatest_lane(high.x), greatest_lane(high.y), greatest_lane(high.z)}};
    block->largest = greatest_lane(largest);
}

/* Any direction gives a true slab, and the normal of any of the triangles a thin one. */
INLINE Quad slab_around(const TriangleBlock *block, uint32_t count) {
    Vec a = vec_of_column(block->rows, count / 2);
    Vec normal = unit(cross(vec_sub(vec_of_column(&block->rows[3], count / 2), a),
                            vec_sub(vec_of_column(&block->rows[6], count / 2), a)));
    Lanes low = splat(INFINITY), high = -low;
    for (uint32_t first = 0; first < count; first += LANES) {
        Mask used = lanes_below((int32_t)(count - first));
        Vec heights = {dot(normal, vec_of_rows(block->rows, first)),
                       dot(normal, vec_of_rows(&block->rows[3], first)),
                       dot(normal, vec_of_rows(&block->rows[6], first))};
        low = pick(used, min(low, vec_least(heights)), low);
        high = pick(used, max(high, vec_greatest(heights)), high);
    }
    float bottom = least_lane(low), top = greatest_lane(high);
    float half_thickness = (top - bottom) / 2 + box_padding(block->bounds) + 1e-18f;
    return (Quad){normal.x[0], normal.y[0], normal.z[0], -(top + bottom) / 2} / half_thickness;
}

static void add_flags(const MeshPlacement *placement, const uint32_t *triangles, uint32_t count,
                      TriangleBlock *block) {
    const World *world = placement->world;
    const Object *object = &world->objects[placement->object];
    for (uint32_t i = 0; world->flags && i < count; i++) {
        uint32_t flags = object->geometry == GEOMETRY_INSTANCE
                             ? SURFACE_SHARED
                             : surface_flags(world, object_material(object, triangles[i]));
        uint32_t number = triangles[i] | flags << SURFACE_FLAGS_SHIFT;
        memcpy(&block->rows[TRIANGLE_NUMBER_ROW][i], &number, sizeof number);
    }
}

/* Rows close up in a buffer, where each may spill into the next. */
INLINE void write_rows(float *to, const TriangleBlock *block, uint32_t count) {
    float packed[TRIANGLE_ROWS * MAX_LEAF_TRIANGLES];
#pragma GCC unroll 10
    for (size_t row = 0; row < TRIANGLE_ROWS; row++)
        memcpy(packed + row * count, block->rows[row], sizeof block->rows[row]);
    memcpy(to, packed, TRIANGLE_ROWS * count * sizeof(float));
}

static float cost_of(const LeafWriter *writer, const BoxRange *range) {
    return box_half_area(range->bounds) *
           (float)(LEAF_VISIT_COST * writer->placement->leaf_size + range->count);
}

/* Centres say nothing of size, so a leaf with a large triangle gets a second opinion. */
static bool write_apart(LeafWriter *writer, const TriangleBlock *block, const uint32_t *triangles,
                        uint32_t count, float *rows) {
    Box boxes[MAX_LEAF_TRIANGLES];
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = box_numbered((Box){{block->low[0][i], block->low[1][i], block->low[2][i]},
                                      {block->high[0][i], block->high[1][i], block->high[2][i]}},
                                triangles[i]);
    BoxRange whole = range_of(boxes, count, 0), left = whole,
             right = range_split(writer->job, &left);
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
    const MeshPlacement *placement = writer->placement;
    const Object *object = &placement->world->objects[placement->object];
    TriangleBlock block;
    copy_corners(object->mesh, triangles, count, &block);
    place_corners(writer, count, &block);
    if (count > 1 && 2 * block.largest > box_half_area(block.bounds) &&
        write_apart(writer, &block, triangles, count, rows))
        return;
    add_flags(placement, triangles, count, &block);
    write_rows(rows, &block, count);
    Leaf leaf = {block.bounds,
                 {.triangles = rows,
                  .object = placement->object,
                  .of_mesh = true,
                  .mirrored = object->mirrored && object->geometry != GEOMETRY_INSTANCE,
                  .count = (uint8_t)count,
                  .kind = CHILD_TRIANGLES,
                  .slab = slab_around(&block, count)}};
    (void)list_push(writer->job, &writer->leaves, leaf);
}
