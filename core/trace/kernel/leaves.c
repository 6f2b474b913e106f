/* Finds a mesh's leaves by halving the cluster of its triangles' centres again and again. That is
 * far cheaper than the surface area heuristic, which then has only the leaves to sort. */
#include "trace/kernel/leaves.h"

#include "base/pool.h"
#include "trace/kernel/split.h"

enum {
    TRIANGLES_A_TASK = 1 << 13,
    MIN_TASKS = 8,
    SAMPLES = 16,
    MAX_SPATIAL_DEPTH = 64, /* then clusters are halved by count */
    EARLY_PREFETCH = 200,
    LATE_PREFETCH = 50,
};

/* Three times a triangle's centre, and its number. */
typedef struct {
    float at[3];
    uint32_t triangle;
} Centroid;

/* The centres live in the room that the cluster's rows will take, which is more than twice what
 * they need. They start from one end of it, and halving moves one half to the other end. */
typedef struct {
    float *rows;
    uint32_t count, depth;
    ptrdiff_t step; /* 1 from the front, -1 from the back */
} Cluster;

typedef struct {
    Job *job;
    const MeshPlacement *placement;
    const Mesh *mesh;
    LIST(Cluster) clusters;
    LIST(uint32_t) large; /* the clusters that this round halves */
    size_t first_new;     /* where their other halves go */
    LeafList *found;      /* one list a cluster */
} Clustering;

INLINE Centroid *first_centroid(const Cluster *cluster, ptrdiff_t step) {
    return step > 0 ? (Centroid *)cluster->rows
                    : (Centroid *)(cluster->rows + (size_t)cluster->count * TRIANGLE_ROWS) - 1;
}

static void find_centroids(void *context, size_t begin, size_t end) {
    const Clustering *clustering = context;
    const Float3 *positions = clustering->mesh->positions;
    const Corners *triangles = clustering->mesh->triangles;
    Centroid *centers = first_centroid(clustering->clusters.items, 1);
    for (size_t i = begin; i < end; i++) {
        const float *a = positions[triangles[i].at[0]].at, *b = positions[triangles[i].at[1]].at,
                    *c = positions[triangles[i].at[2]].at;
        centers[i] =
            (Centroid){{a[0] + b[0] + c[0], a[1] + b[1] + c[1], a[2] + b[2] + c[2]}, (uint32_t)i};
    }
}

/* Across the longest side of a sample, through its mean. */
INLINE SplitPlane middle_plane(const Cluster *cluster) {
    const Centroid *centers = first_centroid(cluster, cluster->step);
    Quad low = quad_all(INFINITY), high = -low, sum = {0};
#pragma GCC unroll 16
    for (size_t i = 0; i < SAMPLES; i++) {
        QuadBits bits;
        memcpy(&bits,
               centers + cluster->step * (ptrdiff_t)((2 * i + 1) * cluster->count / (2 * SAMPLES)),
               sizeof bits);
        Quad center = (Quad)(bits & (QuadBits){-1, -1, -1, 0});
        low = quad_min(low, center);
        high = quad_max(high, center);
        sum += center;
    }
    Quad size = high - low;
    int axis = size[1] > size[0];
    axis = size[2] > size[axis] ? 2 : axis;
    return (SplitPlane){axis, sum[axis] / SAMPLES};
}

/* Puts the centres below the plane at the front of the room and the rest at the back, and returns
 * the count of the first. Each register is sorted, and written whole to both ends, so nothing
 * branches. Writes lag behind reads, or land in the gap. Both ends fill in the order of reading,
 * which is the same for any number of lanes. */
INLINE size_t part(const Cluster *cluster, SplitPlane plane) {
    enum { WIDTH = LANES / 4 };
    Centroid *front = first_centroid(cluster, 1), *back = first_centroid(cluster, -1) + 1;
    const Centroid *next = first_centroid(cluster, cluster->step);
    ptrdiff_t step = cluster->step, lowest = step > 0 ? 0 : 1 - WIDTH;
    Ints reversed = lane_numbers() ^ (LANES - 4), in_turn = step > 0 ? lane_numbers() : reversed;
    size_t left = cluster->count;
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
    return (size_t)(front - first_centroid(cluster, 1));
}

/* Leaves one half in the cluster, and returns the other. */
INLINE Cluster halve(Cluster *cluster) {
    Cluster whole = *cluster;
    SplitPlane plane =
        whole.depth < MAX_SPATIAL_DEPTH ? middle_plane(&whole) : (SplitPlane){0, -INFINITY};
    uint32_t front = (uint32_t)part(&whole, plane);
    if (front == 0 || front == whole.count) {
        ptrdiff_t step = front ? 1 : -1, moved = whole.count / 2, kept = whole.count - moved;
        for (ptrdiff_t i = 0; i < moved; i++)
            first_centroid(&whole, -step)[-step * i] =
                first_centroid(&whole, step)[step * (kept + i)];
        front = (uint32_t)(front ? kept : moved);
    }
    *cluster = (Cluster){whole.rows, front, whole.depth + 1, 1};
    return (Cluster){whole.rows + (size_t)front * TRIANGLE_ROWS, whole.count - front,
                     whole.depth + 1, -1};
}

static void halve_large(void *context, size_t index, size_t worker) {
    (void)worker;
    Clustering *clustering = context;
    Cluster *clusters = clustering->clusters.items;
    clusters[clustering->first_new + index] = halve(&clusters[clustering->large.items[index]]);
}

/* Halves clusters, a round at a time, until each is one task's work. */
static bool share_out(Clustering *clustering) {
    uint32_t fair = clustering->mesh->triangle_count / MIN_TASKS;
    uint32_t most = fair < 512 ? 512 : fair < TRIANGLES_A_TASK ? fair : TRIANGLES_A_TASK;
    do {
        clustering->large.count = 0;
        for (uint32_t i = 0; i < clustering->clusters.count; i++)
            if (clustering->clusters.items[i].count > most &&
                !list_push(clustering->job, &clustering->large, i))
                return false;
        clustering->first_new = clustering->clusters.count;
        if (!list_reserve(clustering->job, &clustering->clusters, clustering->large.count))
            return false;
        clustering->clusters.count += clustering->large.count;
    } while (job_parallel(clustering->job, clustering->large.count, halve_large, clustering) &&
             clustering->large.count);
    return job_continues(clustering->job);
}

INLINE uint32_t triangle_at(const Cluster *cluster, uint32_t index) {
    return first_centroid(cluster, cluster->step)[cluster->step * index].triangle;
}

/* In a scan, neighbours in space lie far apart in memory, so they are asked for early: first the
 * triangles, and some halvings later their corners. */
INLINE void fetch_ahead(const Mesh *mesh, const Cluster *cluster, uint32_t count_before) {
    if (cluster->count <= EARLY_PREFETCH && count_before > EARLY_PREFETCH)
        for (uint32_t i = 0; i < cluster->count; i++)
            __builtin_prefetch(&mesh->triangles[triangle_at(cluster, i)]);
    if (cluster->count <= LATE_PREFETCH && count_before > LATE_PREFETCH)
        for (uint32_t i = 0; i < cluster->count; i++)
            __builtin_prefetch(&mesh->positions[mesh->triangles[triangle_at(cluster, i)].at[0]]);
}

static void group_cluster(LeafWriter *writer, const Mesh *mesh, Cluster cluster,
                          uint32_t count_before) {
    fetch_ahead(mesh, &cluster, count_before);
    if (cluster.count > writer->placement->leaf_size) {
        Cluster rest = halve(&cluster);
        group_cluster(writer, mesh, cluster, cluster.count + rest.count);
        group_cluster(writer, mesh, rest, cluster.count + rest.count);
        return;
    }
    uint32_t triangles[MAX_LEAF_TRIANGLES];
    for (uint32_t i = 0; i < cluster.count; i++)
        triangles[i] = triangle_at(&cluster, i);
    write_leaves(writer, triangles, cluster.count, cluster.rows);
}

static void group_task(void *context, size_t index, size_t worker) {
    (void)worker;
    const Clustering *clustering = context;
    Cluster cluster = clustering->clusters.items[index];
    LeafWriter writer = {clustering->job, clustering->placement, {0}};
    if (list_reserve(clustering->job, &writer.leaves,
                     1 + 2 * cluster.count / clustering->placement->leaf_size))
        group_cluster(&writer, clustering->mesh, cluster, 0);
    clustering->found[index] = writer.leaves;
}

static bool collect_leaves(const Clustering *clustering, LeafList *leaves) {
    size_t total = 0;
    for (size_t i = 0; i < clustering->clusters.count; i++)
        total += clustering->found[i].count;
    if (!list_reserve(clustering->job, leaves, total))
        return false;
    for (const LeafList *found = clustering->found;
         found < clustering->found + clustering->clusters.count; found++) {
        memcpy(leaves->items + leaves->count, found->items, found->count * sizeof(Leaf));
        leaves->count += found->count;
        job_free(clustering->job, found->items);
    }
    return true;
}

bool add_mesh_leaves(Job *job, const MeshPlacement *placement, LeafList *leaves) {
    const Mesh *mesh = placement->world->objects[placement->object].mesh;
    size_t count = mesh->triangle_count;
    Clustering clustering = {.job = job, .placement = placement, .mesh = mesh};
    float *rows = job_alloc(job, count * TRIANGLE_ROWS + SPARE_WORDS, sizeof(float));
    bool done = rows &&
                list_push(job, &clustering.clusters, (Cluster){rows, (uint32_t)count, 0, 1}) &&
                job_parallel_ranges(job, count, TRIANGLES_A_TASK, find_centroids, &clustering) &&
                share_out(&clustering) &&
                (clustering.found = job_alloc(job, clustering.clusters.count, sizeof(LeafList))) &&
                job_parallel(job, clustering.clusters.count, group_task, &clustering) &&
                collect_leaves(&clustering, leaves);
    job_free(job, clustering.clusters.items);
    job_free(job, clustering.large.items);
    job_free(job, clustering.found);
    return done;
}
