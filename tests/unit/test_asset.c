/* What every reader builds on: the mesh builder, and the placing of an asset. */
#include "meshes.h"
#include "uploads.h"

#include <stdio.h>

#include "input/asset/place.h"

typedef struct {
    Options options;
    Scene scene;
    FileSet fileset;
    MissingFiles missing;
    Import import;
    Placer placer;
    Prototype model;
} Bench;

static Asset *bench_start(Job *job, Bench *bench, const FileSource *source) {
    *bench = (Bench){.scene = scene_empty(), .missing = {.job = job, .fileset = &bench->fileset}};
    bench->scene.main_file = "a.model";
    bench->import = (Import){job,  &bench->options, &bench->scene,
                             true, &bench->fileset, .missing = &bench->missing};
    bench->model.asset = (Asset){.path = "a.model", .default_material = NO_INDEX};
    assert_true(fileset_open(job, source, &bench->fileset));
    placer_start(&bench->placer, &bench->import, &bench->scene);
    return &bench->model.asset;
}

static bool place_at(Bench *bench, Affine map) {
    Shape copy = {.kind = SHAPE_MESH, .material = NO_INDEX, .to_world = map};
    return place_copy(&bench->placer, &bench->model, &copy, NOWHERE);
}

/* A concave arrowhead as one polygon, after a vertex that nothing uses. Each vertex's attributes
 * are made from its place. */
static MeshBuilder arrowhead(Job *job) {
    static const float POINTS[][2] = {{9, 9}, {0, 0}, {2, 1}, {4, 0}, {2, 3}};
    enum { COUNT = COUNT_OF(POINTS) };
    MeshBuilder builder = {.job = job, .file = "a.model", .room = 100};
    Mesh *mesh = &builder.mesh;
    assert_true(builder_reserve(&builder, COUNT, 0));
    mesh->normals = job_alloc(job, COUNT, sizeof(Float3));
    mesh->uvs = job_alloc(job, COUNT, sizeof(Uv));
    mesh->colors = job_alloc(job, COUNT, sizeof(uint32_t));
    for (size_t i = 0; i < COUNT; i++) {
        float x = POINTS[i][0], y = POINTS[i][1];
        builder.vertices[i] = vec3(x, y, 0);
        mesh->normals[i] = (Float3){{x, y, 10}};
        mesh->uvs[i] = (Uv){x, y};
        mesh->colors[i] = vertex_color((Quad){x, y, 0, 255});
    }
    assert_true(builder_add_polygon(&builder, (uint32_t[]){1, 2}, 2));
    assert_true(builder_add_polygon(&builder, (uint32_t[]){1, 2, 3, 4}, 4));
    return builder;
}

static void attributes_follow_their_vertices(void **state) {
    MeshBuilder builder = arrowhead(*state);
    const Mesh *mesh = &builder.mesh;
    assert_true(builder_finish(&builder));
    assert_true(mesh->position_count == 4 && mesh->triangle_count == 2);
    assert_near(mesh_area(mesh), 4, 1e-6);
    for (uint32_t corner = 0; corner < 6; corner++) {
        uint32_t t = corner / 3, place = corner % 3;
        Vec3 p = mesh_corner(mesh, t, (int)place);
        Uv uv = mesh->uvs[mesh->uv_corners[t].at[place]];
        assert_true(uv.u == p.x && uv.v == p.y);
        assert_int_equal(mesh->colors[mesh->triangles[t].at[place]] & 0xffff, p.x + 256 * p.y);
        assert_near(degrees_between(mesh_normal(mesh, t, (int)place), vec3(p.x, p.y, 10)), 0, 1e-4);
    }
}

static void the_builder_checks_what_it_is_given(void **state) {
    MeshBuilder builder = arrowhead(*state);
    builder.mesh.normals[2].at[0] = builder.mesh.uvs[1].u = NAN;
    assert_true(builder_finish(&builder));
    assert_near(mesh_greatest_lean(&builder.mesh), 0, 1e-6);
    assert_true(builder.mesh.uvs[0].u == 0);

    builder = arrowhead(*state);
    builder.mesh.triangles[1].at[2] = 5;
    assert_false(builder_finish(&builder));
    assert_problem(*state, FAULT_CONTENT, 0, "index out of range");

    job_restart(*state);
    builder = arrowhead(*state);
    builder.vertices[3].z = NAN;
    assert_false(builder_finish(&builder));
    assert_problem(*state, FAULT_CONTENT, 0, "NaN");

    job_restart(*state);
    builder = arrowhead(*state);
    builder.room = builder.triangle_capacity = 2;
    assert_false(builder_add_polygon(&builder, (uint32_t[]){0, 1, 2}, 3));
    assert_limit(*state, LIMIT_PRIMITIVES, 0);
}

static uint32_t add_arrowhead(Bench *bench) {
    MeshBuilder builder = arrowhead(bench->import.job);
    uint32_t mesh;
    assert_true(asset_add_mesh(&bench->import, &bench->model.asset, &builder, &mesh));
    return mesh;
}

static void add_textured(Bench *bench, TextureSlot slot, ImageSource source, bool drawn) {
    Import *import = &bench->import;
    Asset *asset = &bench->model.asset;
    AssetMaterial material = {.material = material_metallic_roughness()};
    uint32_t image, index;
    source.named_at = (Place){asset->path, 0};
    assert_true(asset_add_image(import, asset, source, &image));
    assert_true(material_set_texture(import->job, &material.material, slot, texture_plain(image)));
    assert_true(asset_add_material(import, asset, material, &index));
    assert_true(!drawn || asset_add_instance(import, asset, 0, index, affine_identity()));
}

static void images_are_decoded_once_and_only_if_drawn(void **state) {
    Bench bench;
    bench_start(*state, &bench, UPLOAD(TEXT("red.ppm", RED_PPM)));
    ImageSource embedded = {bytes_of("image 0"), .content = plain_png(9, 255)};
    add_arrowhead(&bench);
    add_textured(&bench, TEXTURE_COLOR, (ImageSource){.name = bytes_of("idle.png")}, false);
    add_textured(&bench, TEXTURE_COLOR, embedded, true);
    add_textured(&bench, TEXTURE_ROUGHNESS, embedded, true);
    add_textured(&bench, TEXTURE_EMISSION, (ImageSource){.name = bytes_of("RED.ppm")}, true);
    add_textured(&bench, TEXTURE_BUMP, (ImageSource){.name = bytes_of("bump.png")}, true);
    assert_true(place_at(&bench, affine_identity()) && placer_finish(&bench.placer));

    const Scene *scene = &bench.scene;
    assert_true(scene->meshes.count == 1 && scene->materials.count == 4);
    assert_int_equal(scene->images.count, 2);
    assert_string_equal(scene->images.items[0].name, "image 0");
    assert_int_equal(material_texture(material_of(scene, 2), TEXTURE_EMISSION)->image, 1);
    assert_null(material_texture(material_of(scene, 3), TEXTURE_BUMP));
    assert_warning(*state, 0, "'bump.png' is missing");
    assert_true(missing_check(&bench.missing));
}

static void a_lost_colour_or_side_file_is_an_error(void **state) {
    Bench bench;
    Bytes content;
    bench_start(*state, &bench, UPLOAD(TEXT("a.bin", "data")));
    assert_true(import_side_file(&bench.import, NOWHERE, NULL, bytes_of("a.bin"), &content));
    assert_true(bytes_equal(content, bytes_of("data")));
    assert_true(import_side_file(&bench.import, NOWHERE, NULL, bytes_of("b.bin"), &content));
    assert_null(content.data);
    add_arrowhead(&bench);
    add_textured(&bench, TEXTURE_COLOR,
                 (ImageSource){bytes_of("image 0"), .content = bytes_of("?")}, true);
    assert_true(place_at(&bench, affine_identity()) && placer_finish(&bench.placer));
    assert_false(missing_check(&bench.missing));
    assert_int_equal(((Job *)*state)->problem.name_count, 2);
}

static void a_copy_moves_instances_and_lights(void **state) {
    Bench bench;
    Asset *asset = bench_start(*state, &bench, UPLOAD(TEXT("a", "")));
    uint32_t mesh = add_arrowhead(&bench);
    const Affine maps[] = {affine_translation(vec3(1, 0, 0)), affine_scaling(vec3(1, 1, 0)),
                           affine_scaling(vec3(0, 0, 0)), affine_scaling(vec3(0, 1, 0))};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        assert_true(asset_add_instance(&bench.import, asset, mesh, NO_INDEX, maps[i]));
    Light lamp = {.kind = LIGHT_POINT, .place = vec3(0, 1, 0), .fade = 1};
    assert_true(list_push(*state, &asset->lights, lamp));
    assert_true(place_at(&bench, affine_identity()) && bench.placer.sole == asset);
    assert_true(place_at(&bench, affine_scaling(vec3(3, 3, 3))) && !bench.placer.sole);
    assert_true(placer_finish(&bench.placer));

    const Scene *scene = &bench.scene;
    assert_true(scene->shapes.count == 4 && scene->meshes.count == 1);
    assert_near(scene->shapes.items[2].to_world.shift.x, 3, 0);
    assert_near(affine_determinant(&scene->shapes.items[1].to_world) * 1e6, 1.5, 0.5);
    assert_true(scene->lights.count == 2 && scene->lights.items[1].from_model);
    assert_near(scene->lights.items[1].place.y, 3, 0);
    assert_near(scene->lights.items[1].fade, 3, 1e-12);
}

static bool loads_under(Job *job, size_t primitives) {
    Scene scene;
    job_restart(job);
    job->limits.max_primitives = primitives;
    return try_load(job,
                    UPLOAD(TEXT("a.scn", "model a.obj\nmodel a.obj\nmodel ./a.obj\ncube"),
                           TEXT("a.obj", TRIANGLE_OBJ "f 1 2 3\nf 1 2 3\n")),
                    (Options){0}, &scene);
}

static void a_mesh_counts_once_and_a_copy_as_one(void **state) {
    assert_true(loads_under(*state, 6));
    assert_false(loads_under(*state, 5));
    assert_limit(*state, LIMIT_PRIMITIVES, 0);
}

/* A square that shows this part of a 1024-texel map. */
static uint32_t side_decoded(Job *job, const char *main, double part, Options options) {
    static char image[32 + (1 << 20)] = "P5 1024 1024 255\n";
    char model[200];
    snprintf(
        model, sizeof model,
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt %g 0\nvt %g %g\nvt 0 %g\n"
        "f 1/1 2/2 3/3 4/4\n",
        part, part, part, part);
    snprintf(options.main, sizeof options.main, "%s", main);
    SourceFile map = {"a.pgm", ROLE_FILE, {image, strlen(image) + (1 << 20)}};
    Scene scene =
        must_load_with(job,
                       UPLOAD(TEXT("a.obj", model), TEXT("a.mtl", "newmtl m\nmap_Kd a.pgm"), map,
                              TEXT("a.scn", "model a.obj")),
                       options);
    return scene.images.items->image.width;
}

static void a_map_keeps_the_detail_that_can_show(void **state) {
    Options small = {.size = 64}, zoomed = {.size = 64, .zoom = {true, 4}};
    assert_in_range(side_decoded(*state, "a.obj", 1, small), 64, 128);
    assert_in_range(side_decoded(*state, "a.obj", 0.25, small), 256, 512);
    assert_in_range(side_decoded(*state, "a.obj", 1, zoomed), 256, 512);
    assert_int_equal(side_decoded(*state, "a.obj", 0, small), 1024);
    assert_int_equal(side_decoded(*state, "a.scn", 1, small), 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(attributes_follow_their_vertices),
        JOB_TEST(the_builder_checks_what_it_is_given),
        JOB_TEST(images_are_decoded_once_and_only_if_drawn),
        JOB_TEST(a_lost_colour_or_side_file_is_an_error),
        JOB_TEST(a_copy_moves_instances_and_lights),
        JOB_TEST(a_map_keeps_the_detail_that_can_show),
        JOB_TEST(a_mesh_counts_once_and_a_copy_as_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
