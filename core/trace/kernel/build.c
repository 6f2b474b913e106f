/* Builds the BVH from the top: a node cuts its run of boxes until it has one part for each slot. */
#include "trace/kernel/build.h"

#include "base/memory.h"
#include "base/pool.h"
#include "trace/kernel/split.h"

enum {
    MIN_SHARED_RUN = 1024,  /* below this, one thread builds the whole tree */
    MAX_TASK_RUN = 1 << 17, /* above this, workers share the cuts of a single node */
};

typedef struct {
    Job *job;
    const Leaf *leaves;
    BvhNode *nodes; /* usually enough; more come one by one */
    size_t node_count;
    atomic_size_t nodes_taken;
} Builder;

typedef struct {
    Builder *builder;
    BvhNode *node;
    Run parts[BVH_WIDTH];
    float urgency[BVH_WIDTH]; /* of cutting each part further; negative if it must stay whole */
    int count;
    int chosen[BVH_WIDTH];
} Draft;

static BvhNode *new_node(Builder *builder) {
    size_t index = builder->nodes_taken++;
    return index < builder->node_count ? &builder->nodes[index]
                                       : job_alloc(builder->job, 1, sizeof(BvhNode));
}

/* A part that fits one node is left whole. */
static void rate(Draft *draft, int slot) {
    const Run *part = &draft->parts[slot];
    draft->urgency[slot] =
        part->count > BVH_WIDTH ? box_half_area(part->bounds) * (float)part->count : -1;
}

static bool begin_draft(Draft *draft, Builder *builder, const Run *run) {
    draft->builder = builder;
    draft->node = new_node(builder);
    draft->parts[0] = *run;
    draft->count = run->count > 0;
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
    float padding = box_padding(box);
    for (int axis = 0; axis < 3; axis++) {
        node->center[axis][slot] = (box.high[axis] + box.low[axis]) / 2;
        node->half_size[axis][slot] = (box.high[axis] - box.low[axis]) / 2 + padding;
    }
}

/* Gives spare slots to the leaves of parts that fit them, which saves those parts a node. */
static void fill_spare_slots(Draft *draft) {
    for (int slot = 0; slot < draft->count; slot++) {
        Run part = draft->parts[slot];
        if (part.count - 1 > (uint32_t)(BVH_WIDTH - draft->count))
            continue;
        for (uint32_t i = 0; i < part.count; i++)
            draft->parts[i ? draft->count++ : slot] =
                (Run){.bounds = part.boxes[i], .boxes = &part.boxes[i], .count = 1};
    }
}

static void finish_draft(Draft *draft) {
    fill_spare_slots(draft);
    BvhNode *node = draft->node;
    for (int axis = 0; axis < 3; axis++) {
        for (int first = 0; first < BVH_WIDTH; first += LANES) {
            store(&node->center[axis][first], splat(0));
            store(&node->half_size[axis][first], splat(-1e19f));
        }
    }
    for (int slot = 0; slot < BVH_WIDTH; slot++)
        node->children[slot] = (BvhChild){.kind = slot < draft->count ? CHILD_NODE : CHILD_NONE};
    for (int slot = 0; slot < draft->count; slot++)
        set_box(node, slot, draft->parts[slot].bounds);
}

static const BvhNode *build_alone(Builder *builder, const Run *run);

static void build_child(void *context, size_t slot, size_t worker) {
    (void)worker;
    const Draft *draft = context;
    const Run *part = &draft->parts[slot];
    if (part->count == 1)
        draft->node->children[slot] = draft->builder->leaves[box_number(part->boxes)].child;
    else if (part->count <= MAX_TASK_RUN)
        draft->node->children[slot].node = build_alone(draft->builder, part);
}

static const BvhNode *build_alone(Builder *builder, const Run *run) {
    Draft draft;
    if (!begin_draft(&draft, builder, run))
        return NULL;
    for (int slot; draft.count < BVH_WIDTH && (slot = most_urgent(&draft)) >= 0; draft.count++)
        cut(&draft, slot, draft.count);
    finish_draft(&draft);
    for (int slot = 0; slot < draft.count; slot++)
        build_child(&draft, (size_t)slot, 0);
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
    if (!begin_draft(&draft, builder, run))
        return NULL;
    for (int chosen; (chosen = choose_cuts(&draft)) > 0; draft.count += chosen)
        if (!job_parallel(builder->job, (size_t)chosen, cut_chosen, &draft))
            return NULL;
    finish_draft(&draft);
    job_parallel(builder->job, (size_t)draft.count, build_child, &draft);
    for (int slot = 0; slot < draft.count; slot++)
        if (draft.parts[slot].count > MAX_TASK_RUN)
            draft.node->children[slot].node = build_together(builder, &draft.parts[slot]);
    return draft.node;
}

const BvhNode *build_bvh(Job *job, const LeafList *leaves) {
    Builder builder = {.job = job, .leaves = leaves->items, .node_count = 1 + leaves->count / 8};
    builder.nodes = job_alloc(job, builder.node_count, sizeof(BvhNode));
    Box *boxes = job_alloc(job, leaves->count, sizeof *boxes);
    if (!boxes || !builder.nodes)
        return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < leaves->count && !job->failed; i++)
        if (leaves->items[i].child.kind != CHILD_NONE)
            boxes[count++] = box_numbered(leaves->items[i].box, i);
    Run all = run_of(boxes, count, 0);
    const BvhNode *root =
        count < MIN_SHARED_RUN ? build_alone(&builder, &all) : build_together(&builder, &all);
    job_free(job, boxes);
    return job_continues(job) ? root : NULL;
}
