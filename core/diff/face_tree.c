#include "diff/face_tree.h"

enum { AXIS_BITS = 10, AXIS_STEPS = 1 << AXIS_BITS, LEAF_FACES = 6, MAX_TREE_DEPTH = 64 };

/* A key is a Morton code above a face's number, so no two are equal. */
typedef uint64_t Key;

static uint32_t spread_bits(uint32_t x) {
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
}

static void make_keys(const Soup *soup, Key *keys) {
    Box all = EMPTY_BOX;
    for (uint32_t i = 0; i < soup->count; i++)
        all = box_join(all, box_of_face(&soup->faces[i]));
    Quad size = all.high - all.low;
    float scale = (AXIS_STEPS - 1) / fmaxf(fmaxf(size[0], size[1]), fmaxf(size[2], 1e-20f));
    for (uint32_t i = 0; i < soup->count; i++) {
        Box box = box_of_face(&soup->faces[i]);
        QuadBits cell =
            __builtin_convertvector(((box.low + box.high) / 2 - all.low) * scale, QuadBits);
        keys[i] =
            (Key)(spread_bits(cell[0]) | spread_bits(cell[1]) << 1 | spread_bits(cell[2]) << 2)
                << 32 |
            i;
    }
}

/* One pass of a radix sort. */
static void sort_by_digit(const Key *from, Key *to, uint32_t count, int digit) {
    uint32_t starts[AXIS_STEPS + 1] = {0};
    int shift = 32 + digit * AXIS_BITS;
    for (uint32_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % AXIS_STEPS + 1]++;
    for (int i = 0; i < AXIS_STEPS; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % AXIS_STEPS]++] = from[i];
}

/* Where the highest bit in which the keys differ turns to 1. */
static uint32_t split_of(const Key *keys, uint32_t first, uint32_t last) {
    Key bit = (Key)1 << (63 - __builtin_clzll(keys[first] ^ keys[last]));
    while (last - first > 1) {
        uint32_t middle = first + (last - first) / 2;
        *(keys[middle] & bit ? &last : &first) = middle;
    }
    return last;
}

static bool add_node(Job *job, FaceTree *tree, const Key *keys, uint32_t first, uint32_t end) {
    size_t index = tree->nodes.count;
    FaceNode node = {EMPTY_BOX, first, end - first};
    if (!list_push(job, &tree->nodes, node) || (index % 4096 == 0 && !job_continues(job)))
        return false;
    if (node.count <= LEAF_FACES) {
        for (uint32_t i = first; i < end; i++) {
            tree->order[i] = (uint32_t)keys[i];
            node.box = box_join(node.box, box_of_face(&tree->soup->faces[tree->order[i]]));
        }
    } else {
        uint32_t split = split_of(keys, first, end - 1);
        if (!add_node(job, tree, keys, first, split))
            return false;
        node = (FaceNode){.first = (uint32_t)tree->nodes.count};
        if (!add_node(job, tree, keys, split, end))
            return false;
        node.box = box_join(tree->nodes.items[index + 1].box, tree->nodes.items[node.first].box);
    }
    tree->nodes.items[index] = node;
    return true;
}

bool face_tree_build(Job *job, const Soup *soup, FaceTree *tree) {
    *tree = (FaceTree){soup, .order = job_alloc(job, soup->count, sizeof *tree->order)};
    Key *keys = job_alloc(job, soup->count, sizeof *keys),
        *sorted = job_alloc(job, soup->count, sizeof *keys);
    if (!tree->order || !keys || !sorted || !list_reserve(job, &tree->nodes, soup->count / 2))
        return false;
    make_keys(soup, keys);
    sort_by_digit(keys, sorted, soup->count, 0);
    sort_by_digit(sorted, keys, soup->count, 1);
    sort_by_digit(keys, sorted, soup->count, 2);
    job_free(job, keys);
    bool built = soup->count == 0 || add_node(job, tree, sorted, 0, soup->count);
    job_free(job, sorted);
    return built;
}

void face_tree_free(Job *job, FaceTree *tree) {
    job_free(job, tree->order);
    job_free(job, tree->nodes.items);
}

static float sum_of(Quad quad) {
    return quad[0] + quad[1] + quad[2];
}

/* A face's box, and its plane, which prunes far more for a long slanting face. */
typedef struct {
    Box box;
    Quad point, normal;
    float margin;
} Vicinity;

static bool is_near(const Vicinity *vicinity, Box box) {
    if (!boxes_meet(vicinity->box, box, vicinity->margin))
        return false;
    Quad low = (box.low - vicinity->point) * vicinity->normal,
         high = (box.high - vicinity->point) * vicinity->normal;
    return sum_of(quad_min(low, high)) <= vicinity->margin &&
           sum_of(quad_max(low, high)) >= -vicinity->margin;
}

bool face_tree_near(Job *job, const FaceTree *tree, const Face *face, float margin,
                    FaceList *found) {
    Vicinity vicinity = {box_of_face(face), quad_of(face->at[0]),
                         quad_of(float3(vec3_unit(face_normal(face)))), margin};
    uint32_t stack[MAX_TREE_DEPTH + 1] = {0};
    found->count = 0;
    for (size_t depth = tree->nodes.count > 0; depth;) {
        uint32_t index = stack[--depth];
        const FaceNode *node = &tree->nodes.items[index];
        if (!is_near(&vicinity, node->box))
            continue;
        if (!node->count) {
            stack[depth++] = node->first;
            stack[depth++] = index + 1;
        }
        for (const uint32_t *other = tree->order + node->first, *end = other + node->count;
             node->count && other < end; other++)
            if (is_near(&vicinity, box_of_face(&tree->soup->faces[*other])) &&
                !list_push(job, found, *other))
                return false;
    }
    return true;
}

static bool ray_meets_box(Quad origin, Quad inverse, Box box) {
    Quad a = (box.low - origin) * inverse, b = (box.high - origin) * inverse;
    Quad in = quad_min(a, b), out = quad_max(a, b);
    return fmaxf(fmaxf(in[0], in[1]), fmaxf(in[2], 0)) <=
           fminf(fminf(out[0], out[1]), out[2]) * 1.00001f;
}

/* Moeller and Trumbore 1997. */
static bool ray_meets_face(Vec3 origin, Vec3 direction, double margin, const Face *face) {
    Vec3 corner = face_corner(face, 0), offset = vec3_sub(origin, corner);
    Vec3 first = vec3_sub(face_corner(face, 1), corner),
         second = vec3_sub(face_corner(face, 2), corner);
    Vec3 p = vec3_cross(direction, second), q = vec3_cross(offset, first);
    double inverse = 1 / vec3_dot(first, p);
    double u = vec3_dot(offset, p) * inverse, v = vec3_dot(direction, q) * inverse;
    return u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && vec3_dot(second, q) * inverse > margin;
}

bool face_tree_occludes(const FaceTree *tree, Vec3 origin, Vec3 direction, double margin) {
    Quad start = quad_of(float3(origin)), inverse = 1 / (quad_of(float3(direction)) + 1e-20f);
    uint32_t stack[MAX_TREE_DEPTH + 1] = {0};
    for (size_t depth = tree->nodes.count > 0; depth;) {
        uint32_t index = stack[--depth];
        const FaceNode *node = &tree->nodes.items[index];
        if (!ray_meets_box(start, inverse, node->box))
            continue;
        if (!node->count) {
            stack[depth++] = node->first;
            stack[depth++] = index + 1;
        }
        for (uint32_t i = 0; i < node->count; i++)
            if (ray_meets_face(origin, direction, margin,
                               &tree->soup->faces[tree->order[node->first + i]]))
                return true;
    }
    return false;
}
