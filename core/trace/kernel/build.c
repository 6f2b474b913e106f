/* Builds the BVH from the top: a node cuts its run of boxes until it has one part for each slot. */
#include "trace/kernel/build.h"

#include <math.h>

#include "base/memory.h"
#include "base/pool.h"
#include "trace/kernel/split.h"

enum {
    MIN_SHARED_RUN = 1024,    /* below this, one thread builds the whole tree */
    MAX_TASK_RUN = 1 << 17,   /* above this, workers share the cuts of a single node */
    MAX_NODES_A_BLOCK = 4096, /* nodes are allocated in blocks */
};

/* Rounding in a box test or a shape's test moves a hit by less than this share of its coordinates.
 */
static const float PADDING = 0x1p-20f;

typedef struct {
    _Alignas(64) BvhNode *next;
    size_t left;
} NodeSupply;

typedef struct {
    Job *job;
    Box *boxes;
    uint32_t *order;
    uint32_t leaf_size;
    size_t nodes_a_block;
    NodeSupply *supplies; /* one a worker */
} Builder;

typedef struct {
    Builder *builder;
    BvhNode *node;
    Run parts[BVH_WIDTH];
    float urgency[BVH_WIDTH]; /* of cutting each part further; negative if it must stay whole */
    int count;
    uint32_t max_whole; /* parts of up to this many boxes aren't cut */
    int chosen[BVH_WIDTH];
} Draft;

static BvhNode *new_node(Builder *builder, size_t worker) {
    NodeSupply *supply = &builder->supplies[worker];
    if (supply->left == 0) {
        supply->next = job_alloc(builder->job, builder->nodes_a_block, sizeof(BvhNode));
        if (!supply->next)
            return NULL;
        supply->left = builder->nodes_a_block;
    }
    supply->left--;
    return supply->next++;
}

static void rate(Draft *draft, int slot) {
    const Run *part = &draft->parts[slot];
    draft->urgency[slot] =
        part->count > draft->max_whole ? box_half_area(part->bounds) * (float)part->count : -1;
}

/* Parts that would fill a node of their own are left whole, so the many lowest nodes are full. */
static bool begin_draft(Draft *draft, Builder *builder, const Run *run, size_t worker) {
    uint32_t full = BVH_WIDTH * builder->leaf_size;
    draft->builder = builder;
    draft->node = new_node(builder, worker);
    draft->parts[0] = *run;
    draft->count = 1;
    draft->max_whole = run->count > 2 * full ? full : builder->leaf_size;
    rate(draft, 0);
    return draft->node && job_continues(builder->job);
}

static int most_urgent(const Draft *draft) {
    int best = 0;
    for (int slot = 1; slot < draft->count; slot++)
        best = draft->urgency[slot] > draft->urgency[best] ? slot : best;
    return draft->urgency[best] < 0 ? -1 : best;
}

static void cut(Draft *draft, int slot, int new_slot) {
    draft->parts[new_slot] = run_split(draft->builder->job, &draft->parts[slot]);
    rate(draft, slot);
    rate(draft, new_slot);
}

static void set_box(BvhNode *node, int slot, Box box) {
    Quad extreme = quad_max(-box.low, box.high);
    float padding = PADDING * fmaxf(fmaxf(extreme[0], extreme[1]), extreme[2]);
    for (int axis = 0; axis < 3; axis++) {
        node->center[axis][slot] = (box.high[axis] + box.low[axis]) / 2;
        node->half_size[axis][slot] = (box.high[axis] - box.low[axis]) / 2 + padding;
    }
}

static void set_boxes(const Draft *draft) {
    for (int slot = 0; slot < BVH_WIDTH; slot++) {
        for (int axis = 0; axis < 3; axis++) {
            draft->node->center[axis][slot] = 0;
            draft->node->half_size[axis][slot] = -1e19f;
        }
        draft->node->children[slot] = (BvhChild){.is_leaf = true};
    }
    for (int slot = 0; slot < draft->count; slot++)
        if (draft->parts[slot].count)
            set_box(draft->node, slot, draft->parts[slot].bounds);
}

static BvhChild leaf_of(const Builder *builder, const Run *run) {
    uint32_t first = (uint32_t)(run->boxes - builder->boxes);
    for (uint32_t i = 0; i < run->count; i++)
        builder->order[first + i] = run->boxes[i].first;
    return (BvhChild){.is_leaf = true, .count = run->count, .first = first};
}

static const BvhNode *build_alone(Builder *builder, const Run *run, size_t worker);

static void build_child(void *context, size_t slot, size_t worker) {
    const Draft *draft = context;
    const Run *part = &draft->parts[slot];
    if (part->count < 2 * draft->builder->leaf_size)
        draft->node->children[slot] = leaf_of(draft->builder, part);
    else if (part->count <= MAX_TASK_RUN)
        draft->node->children[slot].node = build_alone(draft->builder, part, worker);
}

static const BvhNode *build_alone(Builder *builder, const Run *run, size_t worker) {
    Draft draft;
    if (!begin_draft(&draft, builder, run, worker))
        return NULL;
    for (int slot; draft.count < BVH_WIDTH && (slot = most_urgent(&draft)) >= 0; draft.count++)
        cut(&draft, slot, draft.count);
    set_boxes(&draft);
    for (int slot = 0; slot < draft.count; slot++)
        build_child(&draft, (size_t)slot, worker);
    return draft.node;
}

static void cut_chosen(void *context, size_t index, size_t worker) {
    (void)worker;
    Draft *draft = context;
    cut(draft, draft->chosen[index], draft->count + (int)index);
}

/* Chooses the parts that are about as urgent as the most urgent, to be cut side by side. */
static int choose_cuts(Draft *draft) {
    int chosen = 0;
    float enough = 0;
    for (int slot; draft->count + chosen < BVH_WIDTH && (slot = most_urgent(draft)) >= 0;) {
        if (draft->urgency[slot] < enough)
            break;
        enough = chosen ? enough : draft->urgency[slot] / 4;
        draft->urgency[slot] = -1;
        draft->chosen[chosen++] = slot;
    }
    return chosen;
}

static const BvhNode *build_together(Builder *builder, const Run *run) {
    Draft draft;
    if (!begin_draft(&draft, builder, run, 0))
        return NULL;
    for (int chosen; (chosen = choose_cuts(&draft)) > 0; draft.count += chosen)
        if (!job_parallel(builder->job, (size_t)chosen, cut_chosen, &draft))
            return NULL;
    set_boxes(&draft);
    job_parallel(builder->job, (size_t)draft.count, build_child, &draft);
    for (int slot = 0; slot < draft.count; slot++)
        if (draft.parts[slot].count > MAX_TASK_RUN)
            draft.node->children[slot].node = build_together(builder, &draft.parts[slot]);
    return draft.node;
}

bool build_bvh(Job *job, Box *boxes, size_t count, uint32_t leaf_size, Bvh *bvh) {
    size_t block = 1 + count / (4 * BVH_WIDTH * (size_t)leaf_size);
    Builder builder = {.job = job,
                       .boxes = boxes,
                       .order = job_alloc(job, count, sizeof(uint32_t)),
                       .leaf_size = leaf_size,
                       .nodes_a_block = block < MAX_NODES_A_BLOCK ? block : MAX_NODES_A_BLOCK,
                       .supplies = job_calloc(job, job_workers(job), sizeof(NodeSupply))};
    if (!builder.order || !builder.supplies)
        return false;
    Run all = run_of(boxes, (uint32_t)count, 0);
    bvh->order = builder.order;
    bvh->root =
        count < MIN_SHARED_RUN ? build_alone(&builder, &all, 0) : build_together(&builder, &all);
    job_free(job, builder.supplies);
    return job_continues(job);
}
