/* Finds a mesh's leaves by halving the cloud of its triangles' centres again and again. That is far
 * cheaper than the surface area heuristic, which then has only the leaves to sort. */
#include "trace/kernel/leaves.h"

#include "base/pool.h"
#include "trace/kernel/split.h"

enum {
    TRIANGLES_A_TASK = 1 << 13,
    MIN_TASKS = 8,
    SAMPLES = 16,
    MAX_SPATIAL_DEPTH = 64, /* then clouds are halved by count */
    EARLY_PREFETCH = 200,
    LATE_PREFETCH = 50,
};

/* Three times a triangle's centre, and its number. */
typedef struct {
    float at[3];
    uint32_t triangle;
} Center;

/* The centres live in the room that the cloud's rows will take, which is more than twice what they
 * need. They start from one end of it, and halving moves one half to the other end. */
typedef struct {
    float *rows;
    uint32_t count, depth;
    ptrdiff_t step; /* 1 from the front, -1 from the back */
} Cloud;

typedef struct {
    Job *job;
    const MeshPlacing *placing;
    const Mesh *mesh;
    LIST(Cloud) clouds;
    LIST(uint32_t) large; /* the clouds that this round halves */
    size_t first_new;     /* where their other halves go */
    LeafList *found;      /* one list a cloud */
} Grouping;

INLINE Center *first_center(const Cloud *cloud, ptrdiff_t step) {
    return step > 0 ? (Center *)cloud->rows
                    : (Center *)(cloud->rows + (size_t)cloud->count * TRIANGLE_ROWS) - 1;
}

static void find_centers(void *context, size_t begin, size_t end) {
    const Grouping *grouping = context;
    const Float3 *positions = grouping->mesh->positions;
    const Corners *triangles = grouping->mesh->triangles;
    Center *centers = first_center(grouping->clouds.items, 1);
    for (size_t i = begin; i < end; i++) {
        const float *a = positions[triangles[i].at[0]].at, *b = positions[triangles[i].at[1]].at,
                    *c = positions[triangles[i].at[2]].at;
        centers[i] =
            (Center){{a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]}, (uint32_t)i};
    }
}

/* Across the longest side of a sample, through its mean. */
INLINE Plane middle_plane(const Cloud *cloud) {
    const Center *centers = first_center(cloud, cloud->step);
    Quad low = quad_all(INFINITY), high = -low, sum = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < SAMPLES; i++) {
        QuadBits bits;
        memcpy(&bits,
               centers + cloud->step * (ptrdiff_t)((2 * i + 1) * cloud->count / (2 * SAMPLES)),
               sizeof bits);
        Quad center = (Quad)(bits & (QuadBits){-1, -1, -1, 0});
        low = quad_min(low, center);
        high = quad_max(high, center);
        sum += center;
    }
    Quad size = high - low;
    int axis = size[1] > size[0];
    axis = size[2] > size[axis] ? 2 : axis;
    return (Plane){axis, sum[axis] / SAMPLES};
}

/* Puts the centres below the plane at the front of the room and the rest at the back, and returns
 * the count of the first. Each register is sorted, and written whole to both ends, so nothing
 * branches. Writes lag behind reads, or land in the gap. Both ends fill in the order of reading,
 * which is the same for any number of lanes. */
INLINE size_t part(const Cloud *cloud, Plane plane) {
    enum { WIDTH = LANES / 4 };
    Center *front = first_center(cloud, 1), *back = first_center(cloud, -1) + 1;
    const Center *next = first_center(cloud, cloud->step);
    ptrdiff_t step = cloud->step, lowest = step > 0 ? 0 : 1 - WIDTH;
    Ints reversed = lane_numbers() ^ (LANES - 4), in_turn = step > 0 ? lane_numbers() : reversed;
    size_t left = cloud->count;
    for (; left >= WIDTH; left -= WIDTH, next += step * WIDTH) {
        Lanes centers = permute(load(next + lowest), in_turn);
        Mask below = less(permute(centers, (lane_numbers() & ~3) + plane.axis), splat(plane.place));
        uint32_t count = count_lanes(below) / 4;
        Ints above = (Ints)permute((Lanes)set_lanes(~below), reversed);
        centers =
            permute(centers, pick_int(lanes_below(4 * (int32_t)count), set_lanes(below), above));
        store(front, centers);
        store(back - WIDTH, centers);
        front += count;
        back -= WIDTH - count;
    }
    for (; left > 0; left--, next += step) {
        bool below = next->at[plane.axis] < plane.place;
        *front = back[-1] = *next;
        front += below;
        back -= !below;
    }
    return (size_t)(front - first_center(cloud, 1));
}

/* Leaves one half in the cloud, and returns the other. */
INLINE Cloud halve(Cloud *cloud) {
    Cloud whole = *cloud;
    Plane plane = whole.depth < MAX_SPATIAL_DEPTH ? middle_plane(&whole) : (Plane){0, -INFINITY};
    uint32_t front = (uint32_t)part(&whole, plane);
    if (front == 0 || front == whole.count) {
        ptrdiff_t step = front ? 1 : -1, moved = whole.count / 2, kept = whole.count - moved;
        for (ptrdiff_t i = 0; i < moved; i++)
            first_center(&whole, -step)[-step * i] = first_center(&whole, step)[step * (kept + i)];
        front = (uint32_t)(front ? kept : moved);
    }
    *cloud = (Cloud){whole.rows, front, whole.depth + 1, 1};
    return (Cloud){whole.rows + (size_t)front * TRIANGLE_ROWS, whole.count - front, whole.depth + 1,
                   -1};
}

static void halve_large(void *context, size_t index, size_t worker) {
    (void)worker;
    Grouping *grouping = context;
    Cloud *clouds = grouping->clouds.items;
    clouds[grouping->first_new + index] = halve(&clouds[grouping->large.items[index]]);
}

/* Halves clouds, a round at a time, until each is one task's work. */
static bool share_out(Grouping *grouping) {
    uint32_t fair = grouping->mesh->triangle_count / MIN_TASKS;
    uint32_t most = fair < 512 ? 512 : fair < TRIANGLES_A_TASK ? fair : TRIANGLES_A_TASK;
    do {
        grouping->large.count = 0;
        for (uint32_t i = 0; i < grouping->clouds.count; i++)
            if (grouping->clouds.items[i].count > most &&
                !list_push(grouping->job, &grouping->large, i))
                return false;
        grouping->first_new = grouping->clouds.count;
        if (!list_reserve(grouping->job, &grouping->clouds, grouping->large.count))
            return false;
        grouping->clouds.count += grouping->large.count;
    } while (job_parallel(grouping->job, grouping->large.count, halve_large, grouping) &&
             grouping->large.count);
    return job_continues(grouping->job);
}

INLINE uint32_t triangle_at(const Cloud *cloud, uint32_t index) {
    return first_center(cloud, cloud->step)[cloud->step * index].triangle;
}

/* In a scan, neighbours in space lie far apart in memory, so they are asked for early: first the
 * triangles, and some halvings later their corners. */
INLINE void fetch_ahead(const Mesh *mesh, const Cloud *cloud, uint32_t count_before) {
    if (cloud->count <= EARLY_PREFETCH && count_before > EARLY_PREFETCH)
        for (uint32_t i = 0; i < cloud->count; i++)
            __builtin_prefetch(&mesh->triangles[triangle_at(cloud, i)]);
    if (cloud->count <= LATE_PREFETCH && count_before > LATE_PREFETCH)
        for (uint32_t i = 0; i < cloud->count; i++)
            __builtin_prefetch(&mesh->positions[mesh->triangles[triangle_at(cloud, i)].at[0]]);
}

static void group_cloud(LeafWriter *writer, const Mesh *mesh, Cloud cloud, uint32_t count_before) {
    fetch_ahead(mesh, &cloud, count_before);
    if (cloud.count > writer->placing->leaf_size) {
        Cloud rest = halve(&cloud);
        group_cloud(writer, mesh, cloud, cloud.count + rest.count);
        group_cloud(writer, mesh, rest, cloud.count + rest.count);
        return;
    }
    uint32_t triangles[MAX_LEAF_TRIANGLES];
    for (uint32_t i = 0; i < cloud.count; i++)
        triangles[i] = triangle_at(&cloud, i);
    write_leaves(writer, triangles, cloud.count, cloud.rows);
}

static void group_task(void *context, size_t index, size_t worker) {
    (void)worker;
    const Grouping *grouping = context;
    Cloud cloud = grouping->clouds.items[index];
    LeafWriter writer = {grouping->job, grouping->placing, {0}};
    if (list_reserve(grouping->job, &writer.leaves,
                     1 + 2 * cloud.count / grouping->placing->leaf_size))
        group_cloud(&writer, grouping->mesh, cloud, 0);
    grouping->found[index] = writer.leaves;
}

static bool collect_leaves(const Grouping *grouping, LeafList *leaves) {
    size_t total = 0;
    for (size_t i = 0; i < grouping->clouds.count; i++)
        total += grouping->found[i].count;
    if (!list_reserve(grouping->job, leaves, total))
        return false;
    for (const LeafList *found = grouping->found; found < grouping->found + grouping->clouds.count;
         found++) {
        memcpy(leaves->items + leaves->count, found->items, found->count * sizeof(Leaf));
        leaves->count += found->count;
        job_free(grouping->job, found->items);
    }
    return true;
}

bool add_mesh_leaves(Job *job, const MeshPlacing *placing, LeafList *leaves) {
    const Mesh *mesh = placing->world->objects[placing->object].mesh;
    size_t count = mesh->triangle_count;
    Grouping grouping = {.job = job, .placing = placing, .mesh = mesh};
    float *rows = job_alloc(job, count * TRIANGLE_ROWS + SPARE_WORDS, sizeof(float));
    bool done = rows && list_push(job, &grouping.clouds, (Cloud){rows, (uint32_t)count, 0, 1}) &&
                job_parallel_ranges(job, count, TRIANGLES_A_TASK, find_centers, &grouping) &&
                share_out(&grouping) &&
                (grouping.found = job_alloc(job, grouping.clouds.count, sizeof(LeafList))) &&
                job_parallel(job, grouping.clouds.count, group_task, &grouping) &&
                collect_leaves(&grouping, leaves);
    job_free(job, grouping.clouds.items);
    job_free(job, grouping.large.items);
    job_free(job, grouping.found);
    return done;
}
