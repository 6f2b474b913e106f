#include "input/gltf/draco.h"

#include "input/gltf/json.h"
#include "libraries/draco.h"

/* About what Draco holds while it decodes. */
enum { BYTES_PER_TRIANGLE = 160 };

typedef struct {
    const Gltf *gltf;
    const DracoLibrary *draco;
    Primitive **primitives;
    atomic_size_t triangle_count;
} DracoDecoding;

/* A copy of an accessor, with room right behind it for this many packed 32-bit elements. */
static Accessor *allocate_like(Job *job, Accessor like, size_t count) {
    like.count = (uint32_t)count;
    like.stride = 4 * (like.type - SCALAR + 1);
    Accessor *accessor = job_alloc(job, sizeof like + count * like.stride, 1);
    if (!accessor)
        return NULL;
    like.data = (const char *)(accessor + 1);
    *accessor = like;
    return accessor;
}

static bool take_indices(const DracoDecoding *decoding, const DracoMesh *mesh, size_t triangles,
                         Primitive *primitive) {
    Accessor like = {primitive->draco, .component_type = COMPONENT_UNSIGNED_INT, .type = SCALAR};
    Accessor *indices = allocate_like(decoding->gltf->job, like, 3 * triangles);
    if (!indices)
        return false;
    decoding->draco->draco_read_indices(mesh, (uint32_t *)(indices + 1));
    primitive->indices = indices;
    primitive->mode = MODE_TRIANGLES;
    return true;
}

/* Any other attribute than the position that Draco doesn't hold keeps its own data. */
static bool take_attribute(const DracoDecoding *decoding, const DracoMesh *mesh, size_t vertices,
                           Primitive *primitive, Attribute attribute) {
    const Gltf *gltf = decoding->gltf;
    const cJSON *list = gltf_object(gltf, primitive->draco, "attributes");
    const cJSON *id = primitive_member(gltf, primitive, list, attribute);
    Accessor like = *primitive->attributes[attribute];
    if (!id && attribute == POSITION)
        return gltf_fail(gltf, primitive->draco, "lacks 'POSITION' among its attributes");
    if (!id)
        return like.count >= vertices ||
               gltf_fail(gltf, like.json, "has %u elements, but Draco's data has %zu vertices",
                         like.count, vertices);
    like.component_type = COMPONENT_FLOAT;
    Accessor *accessor = allocate_like(gltf->job, like, vertices);
    primitive->attributes[attribute] = accessor;
    return accessor && (decoding->draco->draco_read_attribute(
                            mesh, gltf_integer(gltf, list, id->string, 0),
                            accessor->stride / sizeof(float), (float *)(accessor + 1)) ||
                        gltf_fail(gltf, id, "names no attribute of this type in Draco's data"));
}

static bool take_mesh(DracoDecoding *decoding, const DracoMesh *mesh, size_t vertices,
                      size_t triangles, Primitive *primitive) {
    Job *job = decoding->gltf->job;
    if (atomic_fetch_add(&decoding->triangle_count, triangles) + triangles >
        job->limits.max_primitives)
        return fail_primitives(job, gltf_place(decoding->gltf));
    for (Attribute i = 0; i < ATTRIBUTE_COUNT; i++)
        if (primitive->attributes[i] && !take_attribute(decoding, mesh, vertices, primitive, i))
            return false;
    return take_indices(decoding, mesh, triangles, primitive);
}

static void decode_primitive(void *context, size_t index, size_t worker) {
    DracoDecoding *decoding = context;
    Primitive *primitive = decoding->primitives[index];
    Job *job = decoding->gltf->job;
    size_t charge = BYTES_PER_TRIANGLE * primitive_triangle_count(primitive), vertices, triangles;
    (void)worker;
    if (!job_charge(job, charge))
        return;
    DracoMesh *mesh = decoding->draco->draco_decode(
        primitive->compressed.data, primitive->compressed.size, &vertices, &triangles);
    if (mesh)
        take_mesh(decoding, mesh, vertices, triangles, primitive);
    else
        gltf_fail(decoding->gltf, primitive->draco, "holds damaged data");
    decoding->draco->draco_free(mesh);
    job_refund(job, charge);
}

bool gltf_draco_decode(Gltf *gltf, Primitive **primitives, size_t count) {
    if (!count)
        return true;
    DracoDecoding decoding = {gltf, draco_library(gltf->job), primitives, 0};
    for (size_t i = 0; i < count; i++)
        if (!gltf_spend(gltf, primitives[i]->compressed.size))
            return false;
    return decoding.draco && job_parallel(gltf->job, count, decode_primitive, &decoding);
}
