#include "trace/group.h"

#include "trace/kernel.h"

enum { ITEMS_A_TASK = 4096 };

bool group_begin(Job *job, Group *group, size_t points, size_t primitives, GroupDraft *draft) {
    if (points > INT32_MAX || primitives > INT32_MAX)
        return job_fail(job, FAULT_LIMIT, NOWHERE, "raypost draws at most %d primitives",
                        INT32_MAX);
    group->points = job_alloc(job, points, sizeof *group->points);
    group->primitives = job_alloc(job, primitives, sizeof *group->primitives);
    *draft = (GroupDraft){group, job_alloc(job, primitives, sizeof(Box)), primitives};
    return group->points && group->primitives && draft->boxes;
}

static void set(GroupDraft *draft, uint32_t index, Primitive primitive, Box box) {
    draft->group->primitives[index] = primitive;
    draft->boxes[index] = box;
    draft->boxes[index].first = index;
}

void group_set_solid(GroupDraft *draft, uint32_t index, Primitive primitive, Bounds bounds) {
    set(draft, index, primitive, (Box){{quad_of(bounds.low), quad_of(bounds.high)}});
}

inline void group_set_triangle(GroupDraft *draft, uint32_t index, Primitive primitive) {
    const Quad *points = draft->group->points;
    Quad a = points[primitive.corners[0]], b = points[primitive.corners[1]],
         c = points[primitive.corners[2]];
    set(draft, index, primitive, (Box){{quad_min(quad_min(a, b), c), quad_max(quad_max(a, b), c)}});
}

typedef struct {
    GroupDraft *draft;
    const Scene *scene;
    const MeshSlot *slot;
} MeshWork;

static void place_points(void *context, size_t begin, size_t end) {
    const MeshWork *work = context;
    const Affine place = work->slot->place;
    const Float3 *positions = work->slot->object->mesh->positions;
    Quad *points = work->draft->group->points + work->slot->first_point;
    for (size_t i = begin; i < end; i++)
        points[i] = quad_of(affine_point(&place, vec3_from_floats(positions[i].at)));
}

static void place_triangles(void *context, size_t begin, size_t end) {
    const MeshWork *work = context;
    const Object *object = work->slot->object;
    uint32_t first_point = work->slot->first_point, material = NO_INDEX;
    Primitive primitive = {.object = work->slot->object_index, .form = FORM_TRIANGLE};
    for (size_t i = begin; i < end; i++) {
        uint32_t index = object->first_primitive + (uint32_t)i;
        if (material != object_material(object, index)) {
            material = object_material(object, index);
            primitive.sheer = material_is_sheer(&work->scene->materials.items[material]);
        }
        const uint32_t *corners = object->mesh->triangles[i].at;
        primitive.corners[0] = first_point + corners[0];
        primitive.corners[1] = first_point + corners[1];
        primitive.corners[2] = first_point + corners[2];
        group_set_triangle(work->draft, index, primitive);
    }
}

bool group_set_mesh(Job *job, GroupDraft *draft, const Scene *scene, const MeshSlot *slot) {
    const Mesh *mesh = slot->object->mesh;
    MeshWork work = {draft, scene, slot};
    return job_parallel_ranges(job, mesh->position_count, ITEMS_A_TASK, place_points, &work) &&
           job_parallel_ranges(job, mesh->triangle_count, ITEMS_A_TASK, place_triangles, &work);
}

bool group_end(Job *job, const Kernel *kernel, GroupDraft *draft, double rays) {
    double rays_each = rays / (double)(draft->count + 1);
    uint32_t leaf_size = rays_each > 20 ? 2 : rays_each > 4 ? 4 : 8;
    bool built = kernel->build_bvh(job, draft->boxes, draft->count, leaf_size, &draft->group->bvh);
    job_free(job, draft->boxes);
    return built;
}
