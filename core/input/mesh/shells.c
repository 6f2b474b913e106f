#include "input/mesh/shells.h"

#include "base/hash.h"
#include "input/mesh/corner.h"
#include "input/mesh/weld.h"

enum { MOST_FACES_AT_EDGE = 8 };

/* A half-edge is known by the corner at which it starts. */
typedef struct {
    const Corners *points;
    const uint32_t *media;
    FaceLink *faces;
    uint32_t *latest;  /* a hash table by edge, of the last half-edge that came to each */
    uint32_t *earlier; /* for each half-edge, the one before it at its edge */
    size_t slot_mask;
    uint64_t seed;
} EdgeTable;

static uint32_t point_at(const EdgeTable *table, uint32_t corner, uint32_t steps_on) {
    return table->points[corner_triangle(corner)].at[(corner_place(corner) + steps_on) % 3];
}

static uint64_t edge_key(const EdgeTable *table, uint32_t corner) {
    uint64_t from = point_at(table, corner, 0), to = point_at(table, corner, 1);
    return from < to ? from << 32 | to : to << 32 | from;
}

static void add_half_edge(EdgeTable *table, uint32_t corner) {
    uint64_t key = edge_key(table, corner);
    size_t at = hash_mix(table->seed, key) & table->slot_mask;
    while (table->latest[at] != NO_INDEX && edge_key(table, table->latest[at]) != key)
        at = (at + 1) & table->slot_mask;
    table->earlier[corner] = table->latest[at];
    table->latest[at] = corner;
}

/* Triangles of like winding run along their common edge in opposite directions. */
static void join(EdgeTable *table, uint32_t first, uint32_t second) {
    FaceLink *faces = table->faces;
    bool reversed = point_at(table, first, 0) == point_at(table, second, 0);
    uint32_t a = link_root(faces, corner_triangle(first), &reversed);
    uint32_t b = link_root(faces, corner_triangle(second), &reversed);
    if (a == b) {
        faces[a].marked |= reversed;
        return;
    }
    uint32_t root = a < b ? a : b, other = a < b ? b : a;
    faces[root].marked |= faces[other].marked;
    faces[other] = (FaceLink){root, reversed, false};
}

/* The one other half-edge at the edge, or else the one other of the same medium; or NO_INDEX. */
static uint32_t find_partner(const EdgeTable *table, uint32_t latest, uint32_t corner) {
    uint32_t others = 0, alike = 0, any = NO_INDEX, partner = NO_INDEX;
    for (uint32_t at = latest; at != NO_INDEX; at = table->earlier[at]) {
        if (at == corner)
            continue;
        if (++others == MOST_FACES_AT_EDGE)
            return NO_INDEX;
        any = at;
        if (table->media[corner_triangle(at)] == table->media[corner_triangle(corner)]) {
            partner = at;
            alike++;
        }
    }
    return others == 1 ? any : alike == 1 ? partner : NO_INDEX;
}

static void join_at_edge(EdgeTable *table, uint32_t latest) {
    for (uint32_t corner = latest; corner != NO_INDEX; corner = table->earlier[corner]) {
        uint32_t partner = find_partner(table, latest, corner);
        if (partner == NO_INDEX)
            table->faces[link_root(table->faces, corner_triangle(corner), &(bool){false})].marked =
                true;
        else if (partner < corner)
            join(table, corner, partner);
    }
}

static bool join_faces(Job *job, EdgeTable *table, uint32_t count) {
    for (uint32_t t = 0; t < count; t++) {
        if (t % MESH_RUN == 0 && !job_continues(job))
            return false;
        const uint32_t *at = table->points[t].at;
        bool collapsed = at[0] == at[1] || at[1] == at[2] || at[2] == at[0];
        table->faces[t] = (FaceLink){.parent = t, .marked = collapsed};
        for (uint32_t place = 0; place < 3 && !collapsed; place++)
            add_half_edge(table, corner_at(t, place));
    }
    for (size_t slot = 0; slot <= table->slot_mask; slot++) {
        if (slot % MESH_RUN == 0 && !job_continues(job))
            return false;
        join_at_edge(table, table->latest[slot]);
    }
    links_flatten(table->faces, count);
    return true;
}

FaceLink *shells_find(Job *job, const Mesh *mesh, const uint32_t *media) {
    size_t count = mesh->triangle_count, slots = 16;
    while (slots < 4 * count)
        slots *= 2;
    Welded welded;
    if (!weld(job, mesh, &welded))
        return NULL;
    EdgeTable table = {welded.triangles, media, .slot_mask = slots - 1, .seed = hash_seed(&welded)};
    if (!(table.faces = job_alloc(job, count, sizeof *table.faces)) ||
        !(table.earlier = job_alloc(job, corner_at((uint32_t)count, 0), sizeof *table.earlier)) ||
        !(table.latest = job_alloc(job, slots, sizeof *table.latest)))
        return NULL;
    memset(table.latest, 0xff, slots * sizeof *table.latest);
    bool joined = join_faces(job, &table, (uint32_t)count);
    job_free(job, table.latest);
    job_free(job, table.earlier);
    if (welded.triangles != mesh->triangles)
        job_free(job, welded.triangles);
    return joined ? table.faces : NULL;
}
