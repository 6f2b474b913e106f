/* PLY, OFF, and the dots of point clouds. */
#include "meshes.h"
#include "sweeps.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define INDICES "property list uchar int vertex_indices\n"
#define HEAD(vertex, face)                                                                         \
    "ply\nformat ascii 1.0\nelement vertex 3\n" XYZ vertex "element face 1\n" INDICES face         \
    "end_header\n"
#define CORNERS(more) "0 0 0 " more "\n1 0 0 " more "\n0 1 0 " more "\n"

static Mesh mesh_of(Job *job, const char *text) {
    Scene scene = must_load(job, UPLOAD(TEXT("", text)));
    assert_int_equal(job->warning_count, 0);
    return scene.meshes.items[0];
}

static uint32_t corner_color(const Mesh *mesh, uint32_t triangle) {
    return mesh
        ->colors[(mesh->color_corners ? mesh->color_corners : mesh->triangles)[triangle].at[0]];
}

typedef struct {
    const char *name;
    size_t size;
    bool is_float, is_signed;
} Type;

static const Type TYPES[] = {
    {"uchar", 1, false, false}, {"int8", 1, false, true},    {"ushort", 2, false, false},
    {"short", 2, false, true},  {"uint32", 4, false, false}, {"int", 4, false, true},
    {"int64", 8, false, true},  {"float", 4, true, true},    {"double", 8, true, true}};
static const char *const FORMS[] = {"ascii", "binary_little_endian", "binary_big_endian"};

static void write_value(Job *job, Writing *file, size_t form, Type type, int value) {
    union {
        uint64_t bits;
        double f64;
    } wide = {(uint64_t)(int64_t)value};
    union {
        float f32;
        uint32_t bits;
    } narrow = {(float)value};
    if (type.is_float && type.size == 8)
        wide.f64 = value;
    uint64_t bits = type.is_float && type.size == 4 ? narrow.bits : wide.bits;
    if (!form)
        write_text(job, file, "%d ", value);
    for (size_t i = 0; form && i < type.size; i++)
        assert_true(list_push(job, file, (char)(bits >> 8 * (form == 1 ? i : type.size - 1 - i))));
}

/* A band of quads along x, whose faces come first, with strangers among the properties. */
static Bytes band(Job *job, size_t form, const Type types[4], const char *line_end, int quads) {
    Writing file = {0};
    const char *text_end = form ? "" : line_end;
    write_text(job, &file, "ply%sformat %s 1.0%s", line_end, FORMS[form], line_end);
    write_text(job, &file, "element face %d%sproperty list %s %s other%s", quads, line_end,
               types[0].name, types[1].name, line_end);
    write_text(job, &file, "property list %s %s vertex_index%selement vertex %d%s", types[2].name,
               types[3].name, line_end, 2 * quads + 2, line_end);
    for (int i = 0; i < 4; i++)
        write_text(job, &file, "property %s %c%s", types[i].name, "zqyx"[i], line_end);
    write_text(job, &file, "end_header%s", line_end);
    for (int quad = 0; quad < quads; quad++) {
        write_value(job, &file, form, types[0], quad % 2);
        if (quad % 2)
            write_value(job, &file, form, types[1], 7);
        write_value(job, &file, form, types[2], 4);
        for (int corner = 0; corner < 4; corner++)
            write_value(job, &file, form, types[3], 2 * quad + (corner ^ corner >> 1));
        write_text(job, &file, "%s", text_end);
    }
    for (int v = 0; v < 2 * quads + 2; v++) {
        int values[] = {types[0].is_signed ? -5 : 10, 13, v % 2 * 3, v / 2};
        for (int i = 0; i < 4; i++)
            write_value(job, &file, form, types[i], values[i]);
        write_text(job, &file, "%s", text_end);
    }
    return written(&file);
}

static Mesh load_in_place(Job *job, Bytes content) {
    Scene scene;
    if (!try_load(job, UPLOAD((SourceFile){"a.ply", ROLE_FILE, content}), (Options){0}, &scene))
        fail_msg("%s", job->problem.detail);
    return scene.meshes.items[0];
}

static void any_types_in_any_form(void **state) {
    static const char *const LINE_ENDS[] = {"\n", "\r\n", "\r"};
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        Type types[4];
        for (int i = 0; i < 4; i++)
            types[i] = TYPES[random_next(&seed) % COUNT_OF(TYPES)];
        job_restart(*state);
        Mesh mesh =
            load_in_place(*state, band(*state, round % 3, types, LINE_ENDS[round / 3 % 3], 9));
        assert_near(mesh_area(&mesh), 27, 1e-9);
        assert_near(mesh.bounds.low.z, types[0].is_signed ? -5 : 10, 0);
    }
}

static void long_files_are_read_in_runs(void **state) {
    const Type types[] = {TYPES[0], TYPES[7], TYPES[0], TYPES[5]};
    for (size_t form = 0; form < COUNT_OF(FORMS); form++) {
        Mesh mesh = load_in_place(*state, band(*state, form, types, "\n", 40000));
        assert_near(mesh_area(&mesh), 120000, 1e-6);
    }
}

static void strips_keep_their_winding(void **state) {
    Mesh mesh = mesh_of(*state, "ply\nformat ascii 1.0\nelement vertex 4\n" XYZ
                                "element tristrips 1\nproperty list int int vertex_indices\n"
                                "end_header\n" CORNERS("") "1 1 0\n9 0 1 2 3 -1 0 1 2 2\n");
    assert_int_equal(mesh.triangle_count, 3);
    for (uint32_t t = 0; t < 3; t++)
        assert_near(mesh_area_vector(&mesh, t).z, 0.5, 0);
}

static void colours_in_every_range(void **state) {
    static const char *const ORANGE[] = {
        HEAD(RGB("uchar") "property uchar alpha\n", "") CORNERS("255 102 0 0") "3 0 1 2\n",
        HEAD(RGB("uchar") INDICES, "") CORNERS("255 102 0") "3 0 1 2\n",
        HEAD(RGB("float"), "") CORNERS("1 .4 0") "3 0 1 2\n",
        HEAD(RGB("float"), "") CORNERS("1,0 0,4 0") "3 0 1 2\n",
        HEAD(RGB("float"), "") CORNERS("255 102 0") "3 0 1 2\n",
        HEAD(RGB("ushort"), "") CORNERS("65535 26214 0") "3 0 1 2\n",
        HEAD("", RGB("uchar")) CORNERS("") "3 0 1 2 255 102 0\n",
        HEAD(RGB("uchar"), RGB("uchar")) CORNERS("255 102 0") "3 0 1 2 255 255 255\n",
        HEAD("property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n", "")
            CORNERS("3 -.354 -3") "3 0 1 2\n",
        "OFF\n3 1 0\n" CORNERS("") "3 0 1 2 255 102 0\n",
        "# by hand\nOFF3 1 0\n\n" CORNERS("# a vertex") "3 0 1 2 1 .4 0 1\n",
        "CNOFF\n# counts\n3 1\n" CORNERS("0 0 1 255 102 0 255") "3 0 1 2\n",
    };
    for (size_t i = 0; i < COUNT_OF(ORANGE); i++) {
        Mesh mesh = mesh_of(*state, ORANGE[i]);
        assert_int_equal(corner_color(&mesh, 0), 0xff0066ff);
    }
    assert_null(mesh_of(*state, "OFF\n3 1 0\n" CORNERS("") "3 0 1 2 5\n").colors);
}

#define TEXTURED                                                                                   \
    "ply\nformat ascii 1.0\ncomment TextureFile a.ppm\ncomment TextureFile  b c.ppm \n"            \
    "element vertex 4\n" XYZ "element face 2\n" INDICES                                            \
    "property list uchar float texcoord\nproperty int texnumber\nend_header\n"                     \
    "0 0 0\n2 1 0\n4 0 0\n2 3 0\n4 0 1 2 3 8 0 0 2 1 4 0 2 3 1\n3 0 1 3 0 -1\n"

static void corners_keep_their_uvs(void **state) {
    Scene scene = must_load(*state, UPLOAD(TEXT("a.ply", TEXTURED), TEXT("b c.ppm", RED_PPM)));
    const Mesh *mesh = scene.meshes.items;
    assert_string_equal(scene.images.items[0].name, "b c.ppm");
    assert_non_null(material_texture(face_material(&scene, 0, 1), TEXTURE_COLOR));
    assert_null(material_texture(face_material(&scene, 0, 2), TEXTURE_COLOR));
    for (int i = 0; i < 6; i++)
        assert_near(mesh->uvs[mesh->uv_corners[i / 3].at[i % 3]].v,
                    mesh_corner(mesh, i / 3, i % 3).y, 0);
    must_refuse(*state, UPLOAD(TEXT("a.ply", TEXTURED)));
    assert_problem(*state, FAULT_MISSING_FILE, 4, "b c.ppm");
}

static void errors_name_the_place(void **state) {
    static const struct {
        const char *text;
        size_t line;
        const char *words;
    } CASES[] = {
        {HEAD("", "") CORNERS("") "3 0 1 3\n", 13, "face 1 of 1 has the index 3"},
        {HEAD("", "") CORNERS("") "-3 0 1 2\n", 13, "a list of -3 items"},
        {HEAD("", "") CORNERS("") "3 0 1", 13, "cut off"},
        {HEAD("", "") "0 0 0\n1 x 0\n0 1 0\n3 0 1 2\n", 11, "vertex 2 of 3 has 'x'"},
        {HEAD("", "") "0 0 0\n1 0\n0 1 0\n3 0 1 2\n", 11, "too few numbers"},
        {HEAD("property real w\n", ""), 7, "'real' is not a type"},
        {"ply\nformat binary 1.0\n", 2, "'binary'"},
        {"ply\nformat ascii 1.0\n", 2, "end_header"},
        {"ply\nformat binary_big_endian 1.0\nelement vertex 99999999999\n" XYZ "end_header\nab", 0,
         "vertex 1 of 99999999999 (at byte 122)"},
        {"OFF\n3 1 0\n" CORNERS("") "3 0 1 7\n", 6, "the index 7"},
        {"OFF BINARY\n", 1, "as text"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state, UPLOAD(TEXT("", CASES[i].text)));
        assert_problem(*state, FAULT_CONTENT, CASES[i].line, CASES[i].words);
    }
}

/* A square grid in the plane z = 0, with each point twice, and one that a scanner missed. */
static Bytes grid(Job *job, int side, double step, bool normals) {
    Writing file = {0};
    write_text(job, &file, "ply\nformat ascii 1.0\nelement vertex %d\n" XYZ "%send_header\n%s",
               2 * side * side + 1,
               normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
               "nan nan nan 0 0 0\n");
    for (int i = 0; i < 2 * side * side; i++) {
        int row = i / 2 / side, column = i / 2 % side;
        write_text(job, &file, "%g %g 0 0 0 1\n", column * step, row * step);
    }
    return written(&file);
}

static void dots_are_sized_by_their_spacing(void **state) {
    for (int power = -3; power <= 3; power += 3) {
        double step = pow(10, power);
        Mesh balls = load_in_place(*state, grid(*state, 60, step, false));
        assert_int_equal(balls.triangle_count, 60 * 60 * 20);
        assert_near(balls.bounds.high.z / step, 0.6, 0.1);
        Mesh discs = load_in_place(*state, grid(*state, 60, step, true));
        assert_near(bounds_size(discs.bounds).z, 0, 0);
        assert_true(mesh_area(&discs) > 60 * 60 * step * step);
    }
}

static void a_dense_cloud_is_thinned_and_stays_closed(void **state) {
    SourceFile file = {"a.ply", ROLE_FILE, grid(*state, 400, 1, false)};
    Scene scene;
    assert_true(try_load(*state, UPLOAD(file), (Options){.size = 64}, &scene));
    assert_in_range(scene.meshes.items->triangle_count, 4 << 14, 4 << 16);
    assert_true(mesh_area(scene.meshes.items) > 400 * 400);
    assert_near(bounds_size(scene.meshes.items->bounds).z, 0, 1e-9); /* discs, fitted to it */
}

static void an_obj_of_points_is_drawn(void **state) {
    Mesh mesh = mesh_of(*state, "v 1 2 3 1 0 0\np 1\n");
    assert_near(bounds_center(mesh.bounds).z, 3, 1e-9);
    assert_int_equal(corner_color(&mesh, 0), 0xff0000ff);
    must_refuse(*state, UPLOAD(TEXT("a.obj", "v 0 0 0\nvt 0 0\n")));
    assert_problem(*state, FAULT_CONTENT, 0, "cut off");
}

static void fails_cleanly_at_every_point(void **state) {
    static const char *const TEXTS[] = {TEXTURED, "OFF\n3 1 0\n" CORNERS("") "3 0 1 2 1 0 0\n",
                                        "COFF\n3 0 0\n" CORNERS("9 9 9")};
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++) {
        SourceFile files[] = {TEXT("a.ply", TEXTS[i]), TEXT("b c.ppm", RED_PPM)};
        sweep_upload(*state, &(FileSource){.files = files, .count = 2});
        sweep_cuts(*state, &(FileSource){.files = files, .count = 2}, files);
    }
    for (size_t form = 1; form < COUNT_OF(FORMS); form++) {
        char copy[1024];
        Bytes binary = band(*state, form, &TYPES[5], "\n", 2);
        assert_true(binary.size <= sizeof copy);
        SourceFile file = {
            "a.ply", ROLE_FILE, {memcpy(copy, binary.data, binary.size), binary.size}};
        sweep_cuts(*state, &(FileSource){.files = &file, .count = 1}, &file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(any_types_in_any_form),
        JOB_TEST(long_files_are_read_in_runs),
        JOB_TEST(strips_keep_their_winding),
        JOB_TEST(colours_in_every_range),
        JOB_TEST(corners_keep_their_uvs),
        JOB_TEST(errors_name_the_place),
        JOB_TEST(dots_are_sized_by_their_spacing),
        JOB_TEST(a_dense_cloud_is_thinned_and_stays_closed),
        JOB_TEST(an_obj_of_points_is_drawn),
        JOB_TEST(fails_cleanly_at_every_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
