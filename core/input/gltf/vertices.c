#include "input/gltf/vertices.h"

#include "input/gltf/json.h"

/* So many vertices go through each step together, and stay in the first-level cache. */
enum { BATCH = 128 };

typedef struct {
    Attribute attribute;
    const Accessor *accessor;
    float weight;
} Displacement;

typedef struct {
    const Gltf *gltf;
    const Primitive *primitive;
    const Pose *pose;
    VertexRange range;
    MeshBuilder *builder;
    LIST(Displacement) displacements;
} VertexReader;

typedef struct {
    size_t first, count;
    Quad values[ATTRIBUTE_COUNT][BATCH];
} VertexBatch;

static bool add_target(Gltf *gltf, VertexReader *reader, const cJSON *target, float weight) {
    for (Attribute i = 0; i < JOINTS; i++) {
        const Accessor *accessor = reader->primitive->attributes[i]
                                       ? primitive_accessor(gltf, reader->primitive, target, i)
                                       : NULL;
        if (accessor && accessor->data &&
            !(gltf_spend(gltf, reader->range.count) &&
              list_push(gltf->job, &reader->displacements, (Displacement){i, accessor, weight})))
            return false;
    }
    return true;
}

static bool find_displacements(Gltf *gltf, VertexReader *reader) {
    enum { STEPS_PER_TARGET = 32 };
    const cJSON *targets = gltf_array(gltf, reader->primitive->json, "targets");
    const cJSON *target = targets ? targets->child : NULL;
    const cJSON *weight = reader->pose->weights ? reader->pose->weights->child : NULL;
    for (; target && weight; target = target->next, weight = weight->next) {
        float value = (float)gltf_as_number(gltf, weight, 0);
        if (!gltf_spend(gltf, STEPS_PER_TARGET) ||
            (value != 0 && !add_target(gltf, reader, target, value)))
            return false;
    }
    return job_continues(gltf->job);
}

static void morph(const VertexReader *reader, VertexBatch *batch) {
    Quad deltas[BATCH];
    for (size_t i = 0; i < reader->displacements.count; i++) {
        const Displacement *displacement = &reader->displacements.items[i];
        Quad weight = quad_all(displacement->weight);
        if (displacement->attribute != COLOR || displacement->accessor->type != VEC4)
            weight[3] = 0;
        accessor_read(displacement->accessor, reader->range.elements, batch->first, batch->count,
                      deltas);
        for (size_t v = 0; v < batch->count; v++)
            batch->values[displacement->attribute][v] += weight * deltas[v];
    }
}

static Vec3 vec3_of(Quad value) {
    return vec3(value[0], value[1], value[2]);
}

static void add_weighted(Affine *sum, const Affine *map, double weight) {
    for (int row = 0; row < 3; row++)
        sum->rows[row] = vec3_add(sum->rows[row], vec3_scale(map->rows[row], weight));
    sum->shift = vec3_add(sum->shift, vec3_scale(map->shift, weight));
}

/* Linear blend skinning. Weights are made to add up to 1; without any, the first joint holds. */
static bool blend_joints(const VertexReader *reader, const VertexBatch *batch, size_t v,
                         Affine *blend) {
    const Accessor *const *attributes = reader->primitive->attributes;
    const Skin *skin = reader->pose->skin;
    size_t sets = 0;
    Quad sums = quad_all(0);
    for (; sets < MAX_JOINT_SETS && attributes[JOINTS + sets] && attributes[WEIGHTS + sets]; sets++)
        sums += batch->values[WEIGHTS + sets][v];
    double total = (double)sums[0] + sums[1] + sums[2] + sums[3];
    *blend = (Affine){0};
    for (size_t i = 0; i < 4 * sets; i++) {
        double weight = total > 0 ? batch->values[WEIGHTS + i / 4][v][i % 4] / total : i == 0;
        double joint = batch->values[JOINTS + i / 4][v][i % 4];
        if (weight == 0)
            continue;
        if (!(joint >= 0 && joint < skin->joint_count))
            return gltf_fail(reader->gltf, attributes[JOINTS + i / 4]->json,
                             "holds the joint %g, but the skin has %u", joint, skin->joint_count);
        add_weighted(blend, &skin->joints[(uint32_t)joint], weight);
    }
    if (reader->pose->mirrored) {
        blend->rows[0] = vec3_scale(blend->rows[0], -1);
        blend->shift.x = -blend->shift.x;
    }
    return true;
}

/* Normals go by the matrix of cofactors, which exists even where the inverse doesn't. */
static Quad transform_normal(const Affine *map, Quad normal) {
    Vec3 moved;
    for (int i = 0; i < 3; i++)
        moved.at[i] =
            vec3_dot(vec3_cross(map->rows[(i + 1) % 3], map->rows[(i + 2) % 3]), vec3_of(normal));
    moved = vec3_unit(moved);
    return (Quad){(float)moved.x, (float)moved.y, (float)moved.z};
}

static Quad transform_tangent(const Affine *map, Quad tangent) {
    Vec3 moved = vec3_unit(affine_direction(map, vec3_of(tangent)));
    return (Quad){(float)moved.x, (float)moved.y, (float)moved.z, tangent[3]};
}

static bool store_skinned(const VertexReader *reader, VertexBatch *batch, Vec3 *positions) {
    const Accessor *const *attributes = reader->primitive->attributes;
    for (size_t v = 0; v < batch->count; v++) {
        Affine blend;
        if (!blend_joints(reader, batch, v, &blend))
            return false;
        positions[v] = affine_point(&blend, vec3_of(batch->values[POSITION][v]));
        if (attributes[NORMAL])
            batch->values[NORMAL][v] = transform_normal(&blend, batch->values[NORMAL][v]);
        if (attributes[TANGENT])
            batch->values[TANGENT][v] = transform_tangent(&blend, batch->values[TANGENT][v]);
    }
    return true;
}

static void store_triples(const Quad *values, size_t count, Float3 *triples) {
    for (size_t v = 0; v < count; v++)
        memcpy(&triples[v], &values[v], sizeof *triples);
}

static void store_positions(const MeshBuilder *builder, const VertexBatch *batch, size_t offset) {
    if (!builder->vertices)
        store_triples(batch->values[POSITION], batch->count, builder->mesh.positions + offset);
    for (size_t v = 0; builder->vertices && v < batch->count; v++)
        builder->vertices[offset + v] = vec3_of(batch->values[POSITION][v]);
}

static void store_uvs(const Quad *values, size_t count, Uv *uvs) {
    for (size_t v = 0; v < count; v++)
        uvs[v] = (Uv){values[v][0], 1 - values[v][1]};
}

/* The sRGB curve, fitted to within a fifth of a level, since a power would take most of the
 * reading. */
static uint32_t encode_color(Quad color) {
    for (int channel = 0; channel < 3; channel++) {
        float x = color[channel] > 1 ? 1 : color[channel], root = sqrtf(x);
        color[channel] = x <= 0.0031308F ? 12.92F * x
                                         : 0.825301F * root + 0.305826F * sqrtf(root) -
                                               0.052998F * x - 0.078664F;
    }
    return vertex_color(255 * color);
}

static void store_attributes(const VertexReader *reader, const VertexBatch *batch, size_t offset) {
    const Accessor *const *attributes = reader->primitive->attributes;
    const Mesh *mesh = &reader->builder->mesh;
    size_t count = batch->count;
    if (attributes[NORMAL])
        store_triples(batch->values[NORMAL], count, mesh->normals + offset);
    for (size_t v = 0; attributes[TANGENT] && v < count; v++) {
        mesh->tangents[offset + v] = batch->values[TANGENT][v];
        mesh->tangents[offset + v][3] = batch->values[TANGENT][v][3] < 0 ? -1 : 1;
    }
    if (attributes[FIRST_UV])
        store_uvs(batch->values[FIRST_UV], count, mesh->uvs + offset);
    if (attributes[SECOND_UV])
        store_uvs(batch->values[SECOND_UV], count, mesh->second_uvs + offset);
    for (size_t v = 0; attributes[COLOR] && v < count; v++)
        mesh->colors[offset + v] = encode_color(batch->values[COLOR][v]);
}

static void read_run(void *context, size_t begin, size_t end) {
    const VertexReader *reader = context;
    const Accessor *const *attributes = reader->primitive->attributes;
    bool skinned = primitive_is_skinned(reader->primitive, reader->pose);
    VertexBatch batch;
    for (batch.first = begin; batch.first < end; batch.first += BATCH) {
        size_t offset = reader->range.offset + batch.first;
        batch.count = end - batch.first < BATCH ? end - batch.first : BATCH;
        for (Attribute i = 0; i < (skinned ? ATTRIBUTE_COUNT : JOINTS); i++)
            if (attributes[i])
                accessor_read(attributes[i], reader->range.elements, batch.first, batch.count,
                              batch.values[i]);
        morph(reader, &batch);
        if (skinned && !store_skinned(reader, &batch, reader->builder->vertices + offset))
            return;
        if (!skinned)
            store_positions(reader->builder, &batch, offset);
        store_attributes(reader, &batch, offset);
    }
}

static void *allocate_if(Job *job, bool needed, size_t count, size_t size) {
    return needed ? job_alloc(job, count, size) : NULL;
}

bool gltf_reserve_vertices(const Primitive *primitive, const Pose *pose, size_t vertices,
                           size_t triangles, MeshBuilder *builder) {
    const Accessor *const *attributes = primitive->attributes;
    Job *job = builder->job;
    Mesh *mesh = &builder->mesh;
    bool doubles = primitive->mode == MODE_POINTS || primitive_is_skinned(primitive, pose);
    if (!(doubles ? builder_reserve : builder_reserve_floats)(builder, vertices, triangles))
        return false;
    mesh->normals = allocate_if(job, attributes[NORMAL], vertices, sizeof(Float3));
    mesh->tangents = allocate_if(job, attributes[TANGENT], vertices, sizeof(Quad));
    mesh->uvs = allocate_if(job, attributes[FIRST_UV], vertices, sizeof(Uv));
    mesh->second_uvs = allocate_if(job, attributes[SECOND_UV], vertices, sizeof(Uv));
    mesh->colors = allocate_if(job, attributes[COLOR], vertices, sizeof(uint32_t));
    return job_continues(job);
}

bool gltf_read_vertices(Gltf *gltf, const Primitive *primitive, const Pose *pose, VertexRange range,
                        MeshBuilder *builder) {
    VertexReader reader = {gltf, primitive, pose, range, builder, {0}};
    bool done = find_displacements(gltf, &reader) &&
                job_parallel_ranges(gltf->job, range.count, MESH_RUN, read_run, &reader);
    job_free(gltf->job, reader.displacements.items);
    return done;
}
