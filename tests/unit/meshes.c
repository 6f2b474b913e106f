#include "meshes.h"

#include <stdio.h>

void write_text(Job *job, Writing *writing, const char *format, ...) {
    enum { LONGEST = 2048 };
    assert_true(list_reserve(job, writing, LONGEST));
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(writing->items + writing->count, LONGEST, format, arguments);
    va_end(arguments);
    assert_in_range(size, 0, LONGEST - 1);
    writing->count += (size_t)size;
}

static void check_corner(const Mesh *mesh, uint32_t triangle, int place) {
    assert_true(mesh->triangles[triangle].at[place] < mesh->position_count);
    assert_true(isfinite(vec3_length(mesh_corner(mesh, triangle, place))));
    if (mesh->normals && mesh->normal_corners[triangle].at[0] != NO_INDEX)
        assert_near(vec3_length(mesh_normal(mesh, triangle, place)), 1, 1e-6);
    if (mesh->uvs && mesh->uv_corners[triangle].at[0] != NO_INDEX) {
        Uv uv = mesh->uvs[mesh->uv_corners[triangle].at[place]];
        assert_true(isfinite(uv.u) && isfinite(uv.v));
    }
}

bool stl_reader(MeshBuilder *builder, Bytes content, MtlReferences *references) {
    (void)references;
    return stl_parse(builder, content);
}

bool try_model(Job *job, ModelReader *reader, Bytes content, Model *model) {
    const char *copy = job_realloc(job, job_string(job, content), content.size, 1);
    if (!job_continues(job))
        return false;
    MeshBuilder builder = {.job = job, .file = "model", .room = job->limits.max_primitives};
    bool read = reader(&builder, (Bytes){copy, content.size}, &model->mtl);
    job_free(job, copy);
    read = read && (!builder.mesh.triangle_count || builder_finish(&builder));
    model->mesh = builder.mesh;
    assert_int_equal(read, !job->failed);
    for (uint32_t t = 0; read && t < model->mesh.triangle_count; t++)
        for (int place = 0; place < 3; place++)
            check_corner(&model->mesh, t, place);
    return read;
}

Model must_read(Job *job, ModelReader *reader, Bytes content) {
    Model model = {0};
    if (!try_model(job, reader, content, &model))
        fail_msg("line %zu: %s", job->problem.line, job->problem.detail);
    return model;
}

Mesh obj_mesh(Job *job, const char *text) {
    return must_read(job, obj_parse, text_bytes(text)).mesh;
}

static void sweep_failures(Job *job, ModelReader *reader, Bytes content, bool allocations) {
    Model model;
    for (size_t failing = 1;; failing++) {
        job_restart(job);
        *(allocations ? &job->failing_allocation : &job->failing_checkpoint) = failing;
        if (try_model(job, reader, content, &model)) {
            assert_true(failing > 5 && failing > job->allocations + job->checkpoints);
            return;
        }
        assert_int_equal(job->problem.fault, allocations ? FAULT_BUSY : FAULT_CANCELLED);
    }
}

void sweep_model(Job *job, ModelReader *reader, Bytes content) {
    sweep_failures(job, reader, content, true);
    sweep_failures(job, reader, content, false);
    for (size_t size = 0; size < content.size; size++) {
        Model model;
        job_restart(job);
        if (!try_model(job, reader, (Bytes){content.data, size}, &model))
            assert_int_equal(job->problem.fault, FAULT_CONTENT);
    }
}

static Vec3 local_corner(const Mesh *mesh, uint32_t triangle, int place) {
    return vec3_from_floats(mesh->positions[mesh->triangles[triangle].at[place]].at);
}

Vec3 mesh_corner(const Mesh *mesh, uint32_t triangle, int place) {
    return vec3_add(mesh->origin, local_corner(mesh, triangle, place));
}

Vec3 mesh_area_vector(const Mesh *mesh, uint32_t triangle) {
    Vec3 first = local_corner(mesh, triangle, 0);
    return vec3_scale(vec3_cross(vec3_sub(local_corner(mesh, triangle, 1), first),
                                 vec3_sub(local_corner(mesh, triangle, 2), first)),
                      0.5);
}

double mesh_area(const Mesh *mesh) {
    double area = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        area += vec3_length(mesh_area_vector(mesh, t));
    return area;
}

Vec3 mesh_normal(const Mesh *mesh, uint32_t triangle, int place) {
    Vec3 face = mesh_area_vector(mesh, triangle);
    if (!mesh->normals || mesh->normal_corners[triangle].at[0] == NO_INDEX)
        return vec3_unit(face);
    Vec3 normal = vec3_from_floats(mesh->normals[mesh->normal_corners[triangle].at[place]].at);
    return vec3_scale(normal, vec3_dot(normal, face) < 0 ? -1 : 1);
}

double degrees_between(Vec3 a, Vec3 b) {
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b)) / radians(1);
}

double mesh_greatest_lean(const Mesh *mesh) {
    double lean = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        for (int place = 0; place < 3; place++)
            lean =
                fmax(lean, degrees_between(mesh_normal(mesh, t, place), mesh_area_vector(mesh, t)));
    return lean;
}

void assert_same_mesh(const Mesh *a, const Mesh *b) {
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_int_equal(!a->materials, !b->materials);
    for (uint32_t t = 0; t < a->triangle_count; t++) {
        for (int place = 0; place < 3; place++) {
            Vec3 left[] = {local_corner(a, t, place), mesh_normal(a, t, place)};
            Vec3 right[] = {local_corner(b, t, place), mesh_normal(b, t, place)};
            assert_memory_equal(left, right, sizeof left);
        }
        if (a->materials && b->materials)
            assert_int_equal(a->materials[t], b->materials[t]);
    }
}
