/* Writing model files in memory, reading them, and measuring the meshes that come out. */
#pragma once

#include "base/list.h"
#include "input/obj/obj.h"
#include "input/stl/stl.h"
#include "unit.h"

typedef LIST(char) Writing;

void write_text(Job *job, Writing *writing, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline Bytes written(const Writing *writing) {
    return (Bytes){writing->items, writing->count};
}

typedef struct {
    Mesh mesh;
    MtlReferences mtl;
} Model;

typedef bool ModelReader(MeshBuilder *builder, Bytes content, MtlReferences *references);

/* stl_parse, as a ModelReader. */
bool stl_reader(MeshBuilder *builder, Bytes content, MtlReferences *references);

/* Reads from a block of exactly the content's size, so that a sanitizer sees any overrun, and
 * checks all that mesh.h promises. */
bool try_model(Job *job, ModelReader *reader, Bytes content, Model *model);

/* These fail the test if the file is refused. */
Model must_read(Job *job, ModelReader *reader, Bytes content);
Mesh obj_mesh(Job *job, const char *text);

/* Reads the content under each failing allocation and checkpoint, and cut to each length. */
void sweep_model(Job *job, ModelReader *reader, Bytes content);

Vec3 mesh_corner(const Mesh *mesh, uint32_t triangle, int place); /* with the origin added */
Vec3 mesh_area_vector(const Mesh *mesh, uint32_t triangle);
double mesh_area(const Mesh *mesh);

/* The normal that shades this corner, turned to its triangle's side. */
Vec3 mesh_normal(const Mesh *mesh, uint32_t triangle, int place);

/* In degrees: how far any corner's normal leans from its triangle's. */
double mesh_greatest_lean(const Mesh *mesh);

double degrees_between(Vec3 a, Vec3 b);

void assert_same_mesh(const Mesh *a, const Mesh *b);
