#include "base/pool.h"
#include "meshes.h"

#define THREE_VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define ATTRIBUTES "vt .25 .5\nvt .75\nvn 0 3 4\n"

static void reads_each_form_of_corner(void **state) {
    static const struct {
        const char *text;
        bool has_uvs, has_normals;
    } cases[] = {
        {THREE_VERTICES ATTRIBUTES "f 1 2 3", false, false},
        {THREE_VERTICES ATTRIBUTES "f 1/1 2/1 3/2", true, false},
        {THREE_VERTICES ATTRIBUTES "f 1/1/ 2/1/ 3/2/", true, false},
        {THREE_VERTICES ATTRIBUTES "f 1//1 2//1 3//1", false, true},
        {THREE_VERTICES ATTRIBUTES "f 1// 2// 3//", false, false},
        {THREE_VERTICES ATTRIBUTES "F\t1/1/1  +2/1/1 \\\n 3/2/1 # note", true, true},
        {THREE_VERTICES ATTRIBUTES "f -3/-2/-1 -2/-2/-1 -1/-1/-1\nv 9 9 9\nvt 9", true, true},
        {THREE_VERTICES ATTRIBUTES "f 1/1/1 2//1 3/2/1\n", false, true},
        {"f 1/1/1 2/1/1 3/2/1\n" THREE_VERTICES ATTRIBUTES, true, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mesh mesh = obj_mesh(*state, cases[i].text);
        assert_int_equal(mesh.triangle_count, 1);
        assert_near(mesh_area_vector(&mesh, 0).z, 0.5, 0);
        assert_near(mesh_normal(&mesh, 0, 2).y, cases[i].has_normals ? 0.6 : 0, 1e-7);
        assert_int_equal(mesh.uvs != NULL, cases[i].has_uvs);
        if (mesh.uvs) {
            assert_near(mesh.uvs[mesh.uv_corners[0].at[0]].v, 0.5, 0);
            assert_near(mesh.uvs[mesh.uv_corners[0].at[2]].u, 0.75, 0);
        }
    }
}

static void errors_give_line_and_cause(void **state) {
    static const struct {
        const char *text;
        size_t line;
        const char *words;
    } cases[] = {
        {THREE_VERTICES "f 1 2 4\n", 4, "'v' index 4 is out of range: the file has 3"},
        {THREE_VERTICES "f 0 1 2\n", 4, "counted from 1"},
        {THREE_VERTICES "f -1 -2 -4\nv 1 1 1\n", 4, "before this face come 3"},
        {THREE_VERTICES "f 1 2 4294967299\n", 4, "out of range"},
        {THREE_VERTICES "f 1 2 18446744073709551619\n", 4, "out of range"},
        {THREE_VERTICES "f 1 2 3.5\n", 4, "'3.5' is not a corner"},
        {THREE_VERTICES "f 1 2 3///\n", 4, "not a corner"},
        {THREE_VERTICES "f 1 2 3\nf 1 2", 5, "cut off"},
        {THREE_VERTICES "f 1 2 3\nf 1 2\n\n", 5, "cut off"},
        {THREE_VERTICES "f 1 2 3\nv 1 2", 5, "cut off"},
        {THREE_VERTICES "f 1 2 3\nvn 1 2 -", 5, "cut off"},
        {THREE_VERTICES ATTRIBUTES "f 1/1/1 2/1/1 3/1", 7, "cut off"},
        {"v 0,5,0,5,0,5\n", 1, "comma"},
        {"vt 0, 5\n", 1, "comma"},
        {"v 0 nan 0\n", 1, "NaN"},
        {"v 0 0 0 1 1\n", 1, "five numbers"},
        {"v 1e200 0 0\n" THREE_VERTICES "f 1 2 3\n", 0, "too large"},
        {THREE_VERTICES "l 1 2 3\n", 0, "no faces"},
        {"", 0, "no faces and no vertices"},
        {"<!DOCTYPE html>\n<title>404</title>\n", 0, "not a Wavefront OBJ"},
    };
    Job *job = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        job_restart(job);
        assert_false(try_model(job, obj_parse, text_bytes(cases[i].text), &(Model){0}));
        assert_problem(job, FAULT_CONTENT, cases[i].line, cases[i].words);
    }
}

static void reads_vertex_colors_on_either_scale(void **state) {
    Mesh unit = obj_mesh(*state, "v 0 0 0 1 0 .2\nv 1 0 0 0 1.001 -1 .5\nv 0 1 0\nf 1 2 3");
    assert_int_equal(unit.colors[0], 0xff3300ff);
    assert_int_equal(unit.colors[1], 0xff00ff00);
    assert_int_equal(unit.colors[2], 0);
    Mesh bytes = obj_mesh(*state, "v 0 0 0 1 0 1\nv 1 0 0 255 128 0\nv 0 1 0 0 0 0\nf 1 2 3");
    assert_int_equal(bytes.colors[0], 0xff010001);
    assert_int_equal(bytes.colors[1], 0xff0080ff);
    Mesh weighted = obj_mesh(*state, "v 0 0 0 2\nv 1 0 0 2\nv 0 1 0 2\nf 1 2 3");
    assert_null(weighted.colors);
    assert_near(mesh_area(&weighted), 0.5, 0);
}

static void far_off_models_keep_their_detail(void **state) {
    Mesh near = obj_mesh(*state, "v 0 0 0\nv .125 0 0\nv 0 .0625 .03125\nf 1 2 3");
    Mesh far = obj_mesh(*state, "v 0 0 0\nv 9e6 -7e6 0\nv 9000000.125 -7e6 0\nv 1e300 0 0\n"
                                "v 9e6 -6999999.9375 .03125\nf 2 3 5");
    assert_same_mesh(&near, &far);
    assert_int_equal(far.position_count, 3);
    assert_near(far.bounds.low.x, 9e6, 0);
    assert_near(far.bounds.high.x, 9000000.125, 0);
    assert_near(mesh_corner(&far, 0, 2).y, -6999999.9375, 0);
}

static void lists_the_materials_that_faces_use(void **state) {
    Model model = must_read(*state, obj_parse,
                            text_bytes("mtllib a b.mtl\nmtllib a b.mtl\n" THREE_VERTICES
                                       "f 1 2 3\nusemtl idle\nusemtl Material #25\nf 1 2 3 1\n"
                                       "usemtl\nf 1 2 3\nusemtl Material #25 # again\nf 1 2 3\n"
                                       "usemtl last\nMTLLIB c.mtl"));
    assert_int_equal(model.mtl.materials.count, 2);
    assert_string_equal(model.mtl.materials.items[0].name.data, "Material #25");
    assert_int_equal(model.mtl.materials.items[0].line, 8);
    assert_string_equal(model.mtl.materials.items[1].name.data, "");
    const uint32_t expected[] = {NO_INDEX, 0, 0, 1, 0};
    assert_memory_equal(model.mesh.materials, expected, sizeof expected);
    assert_int_equal(model.mtl.libraries.count, 2);
    assert_string_equal(model.mtl.libraries.items[0].name.data, "a b.mtl");
    assert_int_equal(model.mtl.libraries.items[1].line, 15);
}

static void warns_once_of_each_kind_skipped(void **state) {
    Job *job = *state;
    Mesh mesh = obj_mesh(job, THREE_VERTICES "l 1 2\nL 2 3\ncstype bspline\ndeg 3\nshine\nshine 2\n"
                                             "f 1 2\no a\ng b\n#\nvt nan 1\nf 1/1 2/1 3/1\n");
    assert_int_equal(mesh.triangle_count, 1);
    static const Warning expected[] = {{{NULL, 4}, "lines"},
                                       {{NULL, 6}, "curves"},
                                       {{NULL, 8}, "'shine'"},
                                       {{NULL, 10}, "fewer than three"},
                                       {{NULL, 14}, "NaN"}};
    assert_int_equal(job->warning_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(job->warnings[i].place.line, expected[i].place.line);
        assert_non_null(strstr(job->warnings[i].text, expected[i].text));
    }
}

static void refuses_what_is_past_a_limit(void **state) {
    Job *job = *state;
    Writing text = {0};
    write_text(job, &text, THREE_VERTICES "f");
    for (int i = 0; i < 4096; i++)
        write_text(job, &text, " %d", i % 3 + 1);
    assert_true(
        obj_parse(&(MeshBuilder){.job = job, .room = 4094}, written(&text), &(MtlReferences){0}));
    size_t held = job->bytes_held;
    assert_false(
        obj_parse(&(MeshBuilder){.job = job, .room = 4093}, written(&text), &(MtlReferences){0}));
    assert_limit(job, LIMIT_PRIMITIVES, 0);
    assert_true(job->bytes_held - held < 4096);

    job->failed = false;
    write_text(job, &text, " 1");
    assert_false(try_model(job, obj_parse, written(&text), &(Model){0}));
    assert_problem(job, FAULT_LIMIT, 4, "4097 corners");

    job->failed = false;
    text.count = 0;
    write_text(job, &text, "usemtl %01025d", 0);
    assert_false(try_model(job, obj_parse, written(&text), &(Model){0}));
    assert_problem(job, FAULT_LIMIT, 1, "1024 bytes");
}

/* A rough ribbon of quads, with materials and groups that change at random. */
static void write_ribbon(Job *job, Writing *text, int quads, const char *line_end) {
    uint64_t seed = 4;
    write_text(job, text, "v 0 0 0%sv 0 1 0%s", line_end, line_end);
    for (int i = 1; i <= quads; i++) {
        uint32_t choice = random_next(&seed) % 3000;
        if (choice < 6)
            write_text(job, text, "%s %u%s", choice < 3 ? "s" : "usemtl", choice, line_end);
        for (int side = 0; side < 2; side++)
            write_text(job, text, "v %d %d %f%s", i, side, random_between(&seed, 0, 1), line_end);
        write_text(job, text, "f -4 -2 \\%s %d -3%s", line_end, 2 * i + 2, line_end);
    }
}

static void cuts_and_workers_change_nothing(void **state) {
    Job *job = *state;
    Writing plain = {0}, shifted = {0};
    write_ribbon(job, &plain, 20000, "\n");
    write_ribbon(job, &shifted, 20000, " \r\n");
    Model shared = must_read(job, obj_parse, written(&plain));
    Pool *pool = job->pool;
    job->pool = NULL;
    Model alone = must_read(job, obj_parse, written(&shifted));
    job->pool = pool;
    assert_int_equal(shared.mesh.triangle_count, 40000);
    assert_same_mesh(&shared.mesh, &alone.mesh);
    assert_int_equal(shared.mtl.materials.count, 3);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(shared.mtl.materials.items[i].line, alone.mtl.materials.items[i].line);
}

static void progress_ends_at_its_total(void **state) {
    Job *job = *state;
    Writing text = {0};
    write_ribbon(job, &text, 5000, "\n");
    must_read(job, obj_parse, written(&text));
    assert_true(job->progress.total >= text.count);
    assert_int_equal(job->progress.done, job->progress.total);
}

static void the_first_error_wins(void **state) {
    Job *job = *state;
    Writing text = {0};
    for (int line = 1; line <= 100000; line++)
        write_text(job, &text, "v 1 2 %s\n", line >= 54321 ? "3;5" : "3.5");
    assert_false(try_model(job, obj_parse, written(&text), &(Model){0}));
    assert_problem(job, FAULT_CONTENT, 54321, "not a number");
}

static void fails_cleanly_at_every_point(void **state) {
    sweep_model(*state, obj_parse,
                text_bytes("mtllib a\nv 9 9 9\nv 0 0 0 1 0 0\nv 2 0 0\nv 1 1 0\nv 2 2 0\nv 0 2 0\n"
                           "v 0 0 1\nv 0 0 0\nvt 0 0\nvn 0 0 0\nvn 0 0 1\nusemtl a \\\n b\nl 1 2\n"
                           "f 2/1/1 3/1/1 4/1/1 5/1/1 6/1/1\nf 8 7 3\ns 1\nf 2//2 6//2 7//2\n"));
}

static void is_known_by_its_content(void **state) {
    (void)state;
    assert_true(looks_like_obj(text_bytes("# note\nmtllib a.mtl\no cube\nV -1 2 3\nf 1 1 1\n")));
    assert_true(looks_like_obj((Bytes){"\xFF\xFEv\0 \0-\0001\0 \0002\0", 14}));
    assert_false(looks_like_obj(text_bytes("mtllib a.mtl\nusemtl a\nsphere\n")));
    assert_false(looks_like_obj(text_bytes("newmtl v\nKd 1 1 1\n")));
    assert_false(looks_like_obj(text_bytes("v for victory\n")));
    assert_false(looks_like_obj((Bytes){NULL, 0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(reads_each_form_of_corner),           JOB_TEST(errors_give_line_and_cause),
        JOB_TEST(reads_vertex_colors_on_either_scale), JOB_TEST(far_off_models_keep_their_detail),
        JOB_TEST(lists_the_materials_that_faces_use),  JOB_TEST(warns_once_of_each_kind_skipped),
        JOB_TEST(refuses_what_is_past_a_limit),        JOB_TEST(cuts_and_workers_change_nothing),
        JOB_TEST(progress_ends_at_its_total),          JOB_TEST(the_first_error_wins),
        JOB_TEST(fails_cleanly_at_every_point),        cmocka_unit_test(is_known_by_its_content),
    };
    return cmocka_run_group_tests_name("obj", tests, NULL, NULL);
}
