#include "input/mesh/buckets.h"

enum { MAX_PARTS = 128 };

static uint32_t part_start(const Buckets *buckets, size_t part) {
    return (uint32_t)(part * buckets->triangle_count / buckets->part_count);
}

static void count_part(void *context, size_t part, size_t worker) {
    (void)worker;
    const Buckets *buckets = context;
    uint32_t *counts = buckets->ends + part * buckets->count;
    for (uint32_t t = part_start(buckets, part), end = part_start(buckets, part + 1); t < end;
         t++) {
        Corners points = buckets->welded.triangles[t];
        counts[points.at[0] / POINTS_PER_BUCKET]++;
        counts[points.at[1] / POINTS_PER_BUCKET]++;
        counts[points.at[2] / POINTS_PER_BUCKET]++;
    }
}

static void deal_part(void *context, size_t part, size_t worker) {
    (void)worker;
    const Buckets *buckets = context;
    uint32_t *next = buckets->ends + part * buckets->count, *corners = buckets->corners;
    for (uint32_t t = part_start(buckets, part), end = part_start(buckets, part + 1); t < end;
         t++) {
        Corners points = buckets->welded.triangles[t];
        corners[next[points.at[0] / POINTS_PER_BUCKET]++] = corner_at(t, 0);
        corners[next[points.at[1] / POINTS_PER_BUCKET]++] = corner_at(t, 1);
        corners[next[points.at[2] / POINTS_PER_BUCKET]++] = corner_at(t, 2);
    }
}

bool buckets_fill(Job *job, Welded welded, uint32_t triangle_count, Buckets *buckets) {
    size_t count = (welded.point_count + POINTS_PER_BUCKET - 1) / POINTS_PER_BUCKET;
    size_t parts = mesh_runs(triangle_count) < MAX_PARTS ? mesh_runs(triangle_count) : MAX_PARTS;
    *buckets = (Buckets){welded, triangle_count, count, parts, NULL, NULL};
    if (!(buckets->ends = job_calloc(job, parts * count, sizeof(uint32_t))) ||
        !(buckets->corners = job_alloc(job, triangle_count, sizeof(Corners))) ||
        !job_parallel(job, parts, count_part, buckets))
        return false;
    uint32_t total = 0;
    for (size_t bucket = 0; bucket < count; bucket++) {
        for (size_t part = 0; part < parts; part++) {
            uint32_t *entry = &buckets->ends[part * count + bucket], corners = *entry;
            *entry = total;
            total += corners;
        }
    }
    return job_parallel(job, parts, deal_part, buckets);
}

void buckets_free(Job *job, Buckets *buckets) {
    job_free(job, buckets->ends);
    job_free(job, buckets->corners);
}

Bucket bucket_at(const Buckets *buckets, size_t index) {
    const uint32_t *ends = buckets->ends + (buckets->part_count - 1) * buckets->count;
    uint32_t first = index * POINTS_PER_BUCKET, left = buckets->welded.point_count - first;
    return (Bucket){buckets->corners + (index ? ends[index - 1] : 0),
                    buckets->corners + ends[index], first,
                    left < POINTS_PER_BUCKET ? left : POINTS_PER_BUCKET};
}
