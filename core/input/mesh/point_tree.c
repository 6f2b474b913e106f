#include "input/mesh/point_tree.h"

#include "base/hash.h"

static const Box2 NO_BOX = {{{INFINITY, INFINITY}}, {{-INFINITY, -INFINITY}}};

static inline Box2 box_join(Box2 a, Box2 b) {
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        a.low.at[axis] = b.low.at[axis] < a.low.at[axis] ? b.low.at[axis] : a.low.at[axis];
        a.high.at[axis] = b.high.at[axis] > a.high.at[axis] ? b.high.at[axis] : a.high.at[axis];
    }
    return a;
}

static inline Box2 box_with(Box2 box, Vec2 p) {
    return box_join(box, (Box2){p, p});
}

/* Where in `order` a leaf starts. Leaves are counted from 0 here. */
static int leaf_start(const PointTree *tree, uint32_t leaf) {
    return (int)(leaf * tree->count >> __builtin_ctz(tree->leaf_count));
}

static void fit_node(PointTree *tree, uint32_t node) {
    if (node < tree->leaf_count) {
        tree->boxes[node] = box_join(tree->boxes[2 * node], tree->boxes[2 * node + 1]);
        return;
    }
    Box2 box = NO_BOX;
    uint32_t leaf = node - tree->leaf_count;
    for (int i = leaf_start(tree, leaf); i < leaf_start(tree, leaf + 1); i++)
        if (tree->marked[tree->order[i]])
            box = box_with(box, tree->points[tree->order[i]]);
    tree->boxes[node] = box;
}

/* Hoare's selection: afterwards no point before `middle` lies beyond one after it. */
static void part_points(PointTree *tree, int axis, int first, int middle, int last) {
    uint16_t *order = tree->order;
    while (first < last) {
        size_t pick = first + hash_mix(first, (uint64_t)last << 32) % (last - first + 1);
        double pivot = tree->points[order[pick]].at[axis];
        int left = first, right = last;
        while (left <= right) {
            while (tree->points[order[left]].at[axis] < pivot)
                left++;
            while (tree->points[order[right]].at[axis] > pivot)
                right--;
            if (left <= right) {
                uint16_t swapped = order[left];
                order[left++] = order[right];
                order[right--] = swapped;
            }
        }
        first = right < middle ? left : first;
        last = left > middle ? right : last;
    }
}

static void build_node(PointTree *tree, uint32_t node, uint32_t first_leaf, uint32_t leaves) {
    int begin = leaf_start(tree, first_leaf), end = leaf_start(tree, first_leaf + leaves);
    if (leaves == 1) {
        for (int i = begin; i < end; i++)
            tree->leaf_of[tree->order[i]] = node;
    } else {
        Box2 box = NO_BOX;
        for (int i = begin; i < end; i++)
            box = box_with(box, tree->points[tree->order[i]]);
        int axis = box.high.y - box.low.y > box.high.x - box.low.x;
        part_points(tree, axis, begin, leaf_start(tree, first_leaf + leaves / 2), end - 1);
        build_node(tree, 2 * node, first_leaf, leaves / 2);
        build_node(tree, 2 * node + 1, first_leaf + leaves / 2, leaves / 2);
    }
    fit_node(tree, node);
}

void point_tree_build(PointTree *tree, const Vec2 *points, uint32_t count) {
    tree->points = points;
    tree->count = count;
    for (tree->leaf_count = 1; tree->leaf_count * POINTS_PER_LEAF < count;)
        tree->leaf_count *= 2;
    for (uint32_t i = 0; i < count; i++)
        tree->order[i] = i;
    build_node(tree, 1, 0, tree->leaf_count);
}

void point_tree_mark(PointTree *tree, uint32_t point, bool marked) {
    if (tree->marked[point] == marked)
        return;
    tree->marked[point] = marked;
    for (uint32_t node = tree->leaf_of[point]; node; node /= 2)
        fit_node(tree, node);
}

static inline bool reaches_left_of(Box2 box, Vec2 a, Vec2 b) {
    Vec2 leftmost = {{b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y}};
    return side(a, b, leftmost) >= 0;
}

/* `reach` is the box around the query's triangle. */
static inline bool may_hold(Box2 box, const PointQuery *query, const Box2 *reach) {
    if ((box.low.x > reach->high.x) | (box.high.x < reach->low.x) | (box.low.y > reach->high.y) |
        (box.high.y < reach->low.y))
        return false;
    if (same_point(box.low, box.high) &&
        (same_point(box.low, query->a) || same_point(box.low, query->c)))
        return false;
    return reaches_left_of(box, query->c, query->a) && reaches_left_of(box, query->a, query->b) &&
           reaches_left_of(box, query->b, query->c);
}

static bool search(const PointTree *tree, uint32_t node, const PointQuery *query,
                   const Box2 *reach) {
    if (!may_hold(tree->boxes[node], query, reach))
        return false;
    if (node < tree->leaf_count)
        return search(tree, 2 * node, query, reach) || search(tree, 2 * node + 1, query, reach);
    uint32_t leaf = node - tree->leaf_count;
    for (int i = leaf_start(tree, leaf); i < leaf_start(tree, leaf + 1); i++) {
        uint32_t point = tree->order[i];
        Vec2 p = tree->points[point];
        if (tree->marked[point] && may_hold((Box2){p, p}, query, reach) &&
            query->accepts(query->context, point))
            return true;
    }
    return false;
}

bool point_tree_finds(const PointTree *tree, const PointQuery *query) {
    Box2 reach = box_with(box_with((Box2){query->a, query->a}, query->b), query->c);
    return search(tree, 1, query, &reach);
}
