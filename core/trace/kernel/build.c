/* Builds the BVH from the top: a node cuts its range of boxes until it has one part for each slot.
 */
#include "trace/kernel/build.h"

#include "base/memory.h"
#include "base/pool.h"
#include "trace/kernel/split.h"

enum {
    MIN_SHARED_RANGE = 1024,  /* below this, one thread builds the whole tree */
    MAX_TASK_RANGE = 1 << 17, /* above this, workers share the cuts of a single node */
};

typedef struct {
    Job *job;
    const Leaf *leaves;
    BvhNode *nodes; /* usually enough; more come one by one */
    size_t node_count;
    atomic_size_t nodes_taken;
} BvhBuilder;

typedef struct {
    BvhBuilder *builder;
    BvhNode *node;
    BoxRange parts[BVH_WIDTH];
    float priority[BVH_WIDTH]; /* of cutting each part further; negative if it must stay whole */
    int count;
    int chosen[BVH_WIDTH];
} BuildRecord;

static BvhNode *new_node(BvhBuilder *builder) {
    size_t index = builder->nodes_taken++;
    return index < builder->node_count ? &builder->nodes[index]
                                       : job_alloc(builder->job, 1, sizeof(BvhNode));
}

/* A part that fits one node is left whole. */
static void rate(BuildRecord *record, int slot) {
    const BoxRange *part = &record->parts[slot];
    record->priority[slot] =
        part->count > BVH_WIDTH ? box_half_area(part->bounds) * (float)part->count : -1;
}

static bool begin_record(BuildRecord *record, BvhBuilder *builder, const BoxRange *range) {
    record->builder = builder;
    record->node = new_node(builder);
    record->parts[0] = *range;
    record->count = range->count > 0;
    rate(record, 0);
    return record->node && job_continues(builder->job);
}

static int best_to_split(const BuildRecord *record) {
    int best = 0;
    for (int slot = 1; slot < record->count; slot++)
        best = record->priority[slot] > record->priority[best] ? slot : best;
    return record->priority[best] < 0 ? -1 : best;
}

static void split_part(BuildRecord *record, int slot, int new_slot) {
    record->parts[new_slot] = range_split(record->builder->job, &record->parts[slot]);
    rate(record, slot);
    rate(record, new_slot);
}

static void set_box(BvhNode *node, int slot, Box box) {
    float padding = box_padding(box);
    for (int axis = 0; axis < 3; axis++) {
        node->center[axis][slot] = (box.high[axis] + box.low[axis]) / 2;
        node->half_size[axis][slot] = (box.high[axis] - box.low[axis]) / 2 + padding;
    }
}

/* Gives spare slots to the leaves of parts that fit them, which saves those parts a node. */
static void fill_spare_slots(BuildRecord *record) {
    for (int slot = 0; slot < record->count; slot++) {
        BoxRange part = record->parts[slot];
        if (part.count - 1 > (uint32_t)(BVH_WIDTH - record->count))
            continue;
        for (uint32_t i = 0; i < part.count; i++)
            record->parts[i ? record->count++ : slot] =
                (BoxRange){.bounds = part.boxes[i], .boxes = &part.boxes[i], .count = 1};
    }
}

static void finish_record(BuildRecord *record) {
    fill_spare_slots(record);
    BvhNode *node = record->node;
    for (int axis = 0; axis < 3; axis++) {
        for (int first = 0; first < BVH_WIDTH; first += LANES) {
            store(&node->center[axis][first], splat(0));
            store(&node->half_size[axis][first], splat(-1e19f));
        }
    }
    for (int slot = 0; slot < BVH_WIDTH; slot++)
        node->children[slot] = (BvhChild){.kind = slot < record->count ? CHILD_NODE : CHILD_NONE};
    for (int slot = 0; slot < record->count; slot++)
        set_box(node, slot, record->parts[slot].bounds);
}

static const BvhNode *build_alone(BvhBuilder *builder, const BoxRange *range);

static void build_child(void *context, size_t slot, size_t worker) {
    (void)worker;
    const BuildRecord *record = context;
    const BoxRange *part = &record->parts[slot];
    if (part->count == 1)
        record->node->children[slot] = record->builder->leaves[box_number(part->boxes)].child;
    else if (part->count <= MAX_TASK_RANGE)
        record->node->children[slot].node = build_alone(record->builder, part);
}

static const BvhNode *build_alone(BvhBuilder *builder, const BoxRange *range) {
    BuildRecord record;
    if (!begin_record(&record, builder, range))
        return NULL;
    for (int slot; record.count < BVH_WIDTH && (slot = best_to_split(&record)) >= 0; record.count++)
        split_part(&record, slot, record.count);
    finish_record(&record);
    for (int slot = 0; slot < record.count; slot++)
        build_child(&record, (size_t)slot, 0);
    return record.node;
}

static void split_chosen(void *context, size_t index, size_t worker) {
    (void)worker;
    BuildRecord *record = context;
    split_part(record, record->chosen[index], record->count + (int)index);
}

/* Chooses the parts that are about as urgent as the most urgent, to be cut side by side. */
static int choose_splits(BuildRecord *record) {
    int chosen = 0;
    float enough = 0;
    for (int slot; record->count + chosen < BVH_WIDTH && (slot = best_to_split(record)) >= 0;) {
        if (record->priority[slot] < enough)
            break;
        enough = chosen ? enough : record->priority[slot] / 4;
        record->priority[slot] = -1;
        record->chosen[chosen++] = slot;
    }
    return chosen;
}

static const BvhNode *build_together(BvhBuilder *builder, const BoxRange *range) {
    BuildRecord record;
    if (!begin_record(&record, builder, range))
        return NULL;
    for (int chosen; (chosen = choose_splits(&record)) > 0; record.count += chosen)
        if (!job_parallel(builder->job, (size_t)chosen, split_chosen, &record))
            return NULL;
    finish_record(&record);
    job_parallel(builder->job, (size_t)record.count, build_child, &record);
    for (int slot = 0; slot < record.count; slot++)
        if (record.parts[slot].count > MAX_TASK_RANGE)
            record.node->children[slot].node = build_together(builder, &record.parts[slot]);
    return record.node;
}

const BvhNode *build_bvh(Job *job, const LeafList *leaves) {
    BvhBuilder builder = {.job = job, .leaves = leaves->items, .node_count = 1 + leaves->count / 8};
    builder.nodes = job_alloc(job, builder.node_count, sizeof(BvhNode));
    Box *boxes = job_alloc(job, leaves->count, sizeof *boxes);
    if (!boxes || !builder.nodes)
        return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < leaves->count && !job->failed; i++)
        if (leaves->items[i].child.kind != CHILD_NONE)
            boxes[count++] = box_numbered(leaves->items[i].box, i);
    BoxRange all = range_of(boxes, count, 0);
    const BvhNode *root =
        count < MIN_SHARED_RANGE ? build_alone(&builder, &all) : build_together(&builder, &all);
    job_free(job, boxes);
    return job_continues(job) ? root : NULL;
}
