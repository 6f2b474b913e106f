/* Corners with the same position, normal and UV share a tangent, unless the map is mirrored between
 * them. It is the mean of their triangles' tangents, in the normal's plane and weighted by angle.
 */
#include "input/gltf/tangents.h"

#include "base/hash.h"

/* Triangles are measured on all workers, so many at a time, and then summed in order. */
enum { BATCH = 1 << 16, RUN = 1 << 11 };

typedef enum { UPRIGHT, MIRRORED, DEGENERATE } Orientation;

typedef struct {
    Mesh *mesh;
    const AssetMaterial *materials;
    uint32_t material;

    uint32_t *twins;       /* for each vertex, the first that equals it */
    Quad (*sums)[2];       /* for each such first one, by orientation; the last lane counts */
    uint8_t *orientations; /* of each triangle */
    Quad (*shares)[3];     /* of the batch's corners */
    size_t batch_start;
} Tangents;

typedef struct {
    Float3 position, normal;
    Uv uv;
} VertexKey;

static VertexKey key_of(const Mesh *mesh, uint32_t vertex) {
    return (VertexKey){mesh->positions[vertex], mesh->normals[vertex], mesh->uvs[vertex]};
}

static bool find_twins(Job *job, const Mesh *mesh, uint32_t *twins) {
    size_t mask = ((size_t)4 << (31 - __builtin_clz(mesh->position_count))) - 1;
    uint32_t *slots = job_alloc(job, mask + 1, sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0xff, (mask + 1) * sizeof *slots);
    uint64_t seed = hash_seed(slots);
    for (uint32_t v = 0; v < mesh->position_count; v++) {
        VertexKey key = key_of(mesh, v), other;
        uint64_t words[sizeof key / 8], at = seed;
        memcpy(words, &key, sizeof key);
        for (size_t i = 0; i < COUNT_OF(words); i++)
            at = hash_mix(at, words[i]);
        for (; slots[at & mask] != NO_INDEX; at++) {
            other = key_of(mesh, slots[at & mask]);
            if (bytes_equal(BYTES_OF_VALUE(key), BYTES_OF_VALUE(other)))
                break;
        }
        twins[v] = slots[at & mask] = slots[at & mask] == NO_INDEX ? v : slots[at & mask];
        if (v % MESH_RUN == 0 && !job_continues(job))
            return false;
    }
    job_free(job, slots);
    return true;
}

static inline Quad quad_of(Float3 v) {
    return (Quad){v.at[0], v.at[1], v.at[2], 0};
}

static inline float dot(Quad a, Quad b) {
    Quad product = a * b;
    return product[0] + product[1] + product[2];
}

/* The part of a vector across a unit normal, with length 1; or zero. */
static inline Quad unit_across(Quad vector, Quad normal) {
    vector -= normal * dot(vector, normal);
    float square = dot(vector, vector);
    return square > FLT_MIN && square < INFINITY ? vector * (1 / sqrtf(square)) : quad_all(0);
}

/* Within 7e-5 (Abramowitz and Stegun, 4.4.45). */
static inline float arc_cosine(float cosine) {
    float x = fabsf(cosine) < 1 ? fabsf(cosine) : 1;
    float angle =
        sqrtf(1 - x) * (1.5707288F + x * (-0.2121144F + x * (0.074261F - x * 0.0187293F)));
    return cosine < 0 ? (float)M_PI - angle : angle;
}

static Texture guiding_texture(const Tangents *tangents, size_t triangle) {
    static const TextureSlot SLOTS[] = {TEXTURE_BUMP, TEXTURE_CLEARCOAT_NORMAL, TEXTURE_ANISOTROPY};
    const uint32_t *own = tangents->mesh->materials;
    const Material *material =
        &tangents->materials[own ? own[triangle] : tangents->material].material;
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++)
        if (material_texture(material, SLOTS[i]))
            return material->textures[SLOTS[i]];
    return texture_plain(0);
}

/* The step from one vertex to another, in the texture's image. */
static inline Uv uv_step(const Mesh *mesh, const Texture *texture, uint32_t from, uint32_t to) {
    const Uv *uvs = texture->uv_set && mesh->second_uvs ? mesh->second_uvs : mesh->uvs;
    float du = uvs[to].u - uvs[from].u, dv = uvs[to].v - uvs[from].v;
    return (Uv){texture->transform[0][0] * du + texture->transform[0][1] * dv,
                texture->transform[1][0] * du + texture->transform[1][1] * dv};
}

static Orientation measure_triangle(const Tangents *tangents, size_t triangle, Quad shares[3]) {
    const Mesh *mesh = tangents->mesh;
    const uint32_t *at = mesh->triangles[triangle].at;
    Texture texture = guiding_texture(tangents, triangle);
    Uv first = uv_step(mesh, &texture, at[0], at[1]),
       second = uv_step(mesh, &texture, at[0], at[2]);
    float area = first.u * second.v - first.v * second.u;
    if (!(fabsf(area) > FLT_MIN))
        return DEGENERATE;
    Quad edges[3];
    for (int i = 0; i < 3; i++)
        edges[i] = quad_of(mesh->positions[at[(i + 1) % 3]]) - quad_of(mesh->positions[at[i]]);
    Quad along_u = (second.v * edges[0] + first.v * edges[2]) * (1 / area);
    for (int i = 0; i < 3; i++) {
        Quad normal = quad_of(mesh->normals[at[i]]);
        float cosine = -dot(unit_across(edges[i], normal), unit_across(edges[(i + 2) % 3], normal));
        shares[i] = unit_across(along_u, normal) * arc_cosine(cosine);
        shares[i][3] = 1;
    }
    return area > 0 ? UPRIGHT : MIRRORED;
}

static void measure_run(void *context, size_t begin, size_t end) {
    const Tangents *tangents = context;
    for (size_t i = begin, t = tangents->batch_start + begin; i < end; i++, t++)
        tangents->orientations[t] = measure_triangle(tangents, t, tangents->shares[i]);
}

static bool sum_shares(Job *job, Tangents *tangents) {
    const Mesh *mesh = tangents->mesh;
    for (size_t start = 0; start < mesh->triangle_count; start += BATCH) {
        size_t count = mesh->triangle_count - start < BATCH ? mesh->triangle_count - start : BATCH;
        tangents->batch_start = start;
        if (!job_parallel_ranges(job, count, RUN, measure_run, tangents))
            return false;
        for (size_t i = 0; i < count; i++) {
            Orientation orientation = tangents->orientations[start + i];
            for (int corner = 0; orientation != DEGENERATE && corner < 3; corner++) {
                uint32_t twin = tangents->twins[mesh->triangles[start + i].at[corner]];
                tangents->sums[twin][orientation] += tangents->shares[i][corner];
            }
        }
    }
    return true;
}

static bool has_side(const Tangents *tangents, uint32_t vertex, Orientation orientation) {
    return tangents->sums[tangents->twins[vertex]][orientation][3] > 0;
}

static bool is_on_seam(const Tangents *tangents, uint32_t vertex) {
    return has_side(tangents, vertex, UPRIGHT) && has_side(tangents, vertex, MIRRORED);
}

static Quad mean_tangent(const Tangents *tangents, uint32_t vertex, Orientation orientation) {
    Quad normal = quad_of(tangents->mesh->normals[vertex]);
    Quad tangent = unit_across(tangents->sums[tangents->twins[vertex]][orientation], normal);
    if (dot(tangent, tangent) == 0)
        tangent = unit_across(fabsf(normal[0]) < 0.9F ? (Quad){1} : (Quad){0, 1}, normal);
    tangent[3] = orientation == MIRRORED ? -1 : 1;
    return tangent;
}

/* Gives the mirrored side of each seam normals of its own, since tangents are numbered alike. */
static bool split_seams(Job *job, const Tangents *tangents, uint32_t normal_count) {
    Mesh *mesh = tangents->mesh;
    uint32_t *mirrored = job_alloc(job, mesh->position_count, sizeof *mirrored);
    if (!mirrored ||
        !(mesh->normals = job_realloc(job, mesh->normals, normal_count, sizeof(Float3))) ||
        !(mesh->normal_corners = job_alloc(job, mesh->triangle_count, sizeof(Corners))))
        return false;
    for (uint32_t v = 0, next = mesh->position_count; v < mesh->position_count; v++) {
        mirrored[v] = v;
        if (!is_on_seam(tangents, v))
            continue;
        mirrored[v] = next;
        mesh->normals[next] = mesh->normals[v];
        mesh->tangents[next++] = mean_tangent(tangents, v, MIRRORED);
    }
    for (size_t t = 0; t < mesh->triangle_count; t++)
        mesh->normal_corners[t] = tangents->orientations[t] == MIRRORED
                                      ? corners_through(mirrored, mesh->triangles[t])
                                      : mesh->triangles[t];
    job_free(job, mirrored);
    return true;
}

static void average_run(void *context, size_t begin, size_t end) {
    const Tangents *tangents = context;
    for (uint32_t v = (uint32_t)begin; v < end; v++)
        tangents->mesh->tangents[v] =
            mean_tangent(tangents, v, has_side(tangents, v, UPRIGHT) ? UPRIGHT : MIRRORED);
}

static bool average(Job *job, Tangents *tangents) {
    Mesh *mesh = tangents->mesh;
    uint32_t count = mesh->position_count;
    for (uint32_t v = 0; v < mesh->position_count; v++)
        count += is_on_seam(tangents, v);
    return (mesh->tangents = job_alloc(job, count, sizeof(Quad))) &&
           job_parallel_ranges(job, mesh->position_count, MESH_RUN, average_run, tangents) &&
           (count == mesh->position_count || split_seams(job, tangents, count));
}

bool tangents_generate(Job *job, Mesh *mesh, const AssetMaterial *materials, uint32_t material) {
    if (mesh->normal_corners != mesh->triangles)
        return true;
    size_t vertices = mesh->position_count, triangles = mesh->triangle_count;
    Tangents tangents = {mesh, materials, material,
                         .twins = job_alloc(job, vertices, sizeof(uint32_t))};
    bool done = tangents.twins && find_twins(job, mesh, tangents.twins) &&
                (tangents.sums = job_calloc(job, vertices, sizeof *tangents.sums)) &&
                (tangents.orientations = job_alloc(job, triangles, 1)) &&
                (tangents.shares = job_alloc(job, triangles < BATCH ? triangles : BATCH,
                                             sizeof *tangents.shares)) &&
                sum_shares(job, &tangents) && average(job, &tangents);
    job_free(job, tangents.twins);
    job_free(job, tangents.sums);
    job_free(job, tangents.orientations);
    job_free(job, tangents.shares);
    return done;
}
