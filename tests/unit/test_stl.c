#include "meshes.h"

#define FACET                                                                                      \
    "facet normal nan 0 0\n outer loop\n  vertex 0 0 0\n  vertex 2 0 0\n  vertex 0 1e0 0\n"        \
    " endloop\nendfacet\n"

typedef struct __attribute__((packed)) {
    float normal[3], points[3][3];
    uint16_t attribute;
} Facet;

typedef struct __attribute__((packed)) {
    char title[80];
    uint32_t count;
    Facet facets[3];
} SmallFile;

static const SmallFile TWO_FACETS = {
    "solid, but binary",
    2,
    {{{NAN}, {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}}, 0}, {{1}, {{0, 0, 0}, {0, 1, 0}, {0, 0, 4}}, 0}}};
enum { TWO_FACETS_SIZE = 184 };

static void reads_text_as_exporters_write_it(void **state) {
    static const char *const cases[] = {
        "solid a b\n" FACET "endsolid a b\n",
        "solid\n" FACET "endsolid",
        "\xEF\xBB\xBF\r\n  SOLID a\r\n" FACET "END SOLID a\r\n\x1A",
        "solid empty\nendsolid\nsolid b\ncolor 1 0 0\n" FACET "endsolid\n",
        "solid 84_and_50_bytes_long\n" FACET "endsolid\n",
    };
    Job *job = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(looks_like_stl(text_bytes(cases[i])));
        Mesh mesh = must_read(job, stl_reader, text_bytes(cases[i])).mesh;
        assert_near(mesh_area(&mesh), 1, 0);
        assert_near(mesh_normal(&mesh, 0, 0).z, 1, 0);
    }
    assert_int_equal(strlen(cases[4]), 134);
    static const char padded_name[] = "solid a\0\0\0\n" FACET "endsolid\n";
    must_read(job, stl_reader, (Bytes){padded_name, sizeof padded_name});
    assert_int_equal(job->warning_count, 0);
    must_read(job, stl_reader, text_bytes("solid\n" FACET));
    assert_int_equal(job->warning_count, 1);
    assert_false(looks_like_stl(text_bytes("sphere\n")));
}

static void text_errors_give_line_and_cause(void **state) {
    static const struct {
        const char *text;
        size_t line;
        const char *words;
    } cases[] = {
        {"solid\n" FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\n", 11, "cut off"},
        {"solid\n" FACET "fac", 9, "cut off"},
        {"solid\nfacet\nvertex 0, 5, 0\n", 3, "comma"},
        {"solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nendloop\n", 5, "three vertices"},
        {"solid\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nvertex 0 1 0\n", 5, "three vertices"},
        {"solid\nendsolid\n", 0, "no faces"},
        {"", 0, "empty"},
    };
    Job *job = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        job_restart(job);
        assert_false(try_model(job, stl_reader, text_bytes(cases[i].text), &(Model){0}));
        assert_problem(job, FAULT_CONTENT, cases[i].line, cases[i].words);
    }
}

static void reads_binary_by_its_size(void **state) {
    Job *job = *state;
    SmallFile file = TWO_FACETS;
    Bytes content = {(const char *)&file, TWO_FACETS_SIZE};
    assert_true(looks_like_stl(content));
    Mesh mesh = must_read(job, stl_reader, content).mesh;
    assert_near(mesh_area(&mesh), 3, 0);
    assert_int_equal(mesh.position_count, 4);

    Mesh padded = must_read(job, stl_reader, (Bytes){content.data, content.size + 7}).mesh;
    assert_same_mesh(&mesh, &padded);
    assert_int_equal(job->warning_count, 0);
    file.count = 0;
    Mesh uncounted = must_read(job, stl_reader, content).mesh;
    assert_same_mesh(&mesh, &uncounted);
    assert_int_equal(job->warning_count, 1);
}

static void binary_errors_give_the_cause(void **state) {
    Job *job = *state;
    SmallFile file = TWO_FACETS;
    Bytes content = {(const char *)&file, TWO_FACETS_SIZE};
    assert_false(stl_reader(&(MeshBuilder){.job = job, .room = 1}, content, &(MtlReferences){0}));
    assert_limit(job, LIMIT_PRIMITIVES, 0);
    job_restart(job);
    assert_false(try_model(job, stl_reader, (Bytes){content.data, content.size - 9}, &(Model){0}));
    assert_problem(job, FAULT_CONTENT, 0, "cut off");
    job_restart(job);
    file.facets[1].points[2][1] = INFINITY;
    assert_false(try_model(job, stl_reader, content, &(Model){0}));
    assert_problem(job, FAULT_CONTENT, 0, "triangle 2");
}

static void both_forms_give_one_mesh(void **state) {
    enum { COUNT = 20000, HEADER = 84 };
    Job *job = *state;
    char *binary = job_calloc(job, HEADER + COUNT * sizeof(Facet), 1);
    memcpy(binary + HEADER - 4, &(uint32_t){COUNT}, 4);
    Writing text = {0};
    write_text(job, &text, "solid\n");
    for (int i = 0; i < COUNT; i++) {
        Facet facet = {0};
        write_text(job, &text, "facet normal 0 0 0\nouter loop\n");
        for (int corner = 0; corner < 3; corner++) {
            int x = (i + corner) / 2, y = (i + corner) % 2, z = x * x % 7;
            memcpy(facet.points[corner], (float[]){x, y, z / 4.0F}, sizeof facet.points[corner]);
            write_text(job, &text, "vertex %d %d %e\n", x, y, z / 4.0);
        }
        write_text(job, &text, "endloop\nendfacet\n");
        memcpy(binary + HEADER + i * sizeof facet, &facet, sizeof facet);
    }
    write_text(job, &text, "endsolid\n");
    Mesh from_text = must_read(job, stl_reader, written(&text)).mesh;
    Mesh from_binary =
        must_read(job, stl_reader, (Bytes){binary, HEADER + COUNT * sizeof(Facet)}).mesh;
    assert_same_mesh(&from_text, &from_binary);
    assert_true(mesh_greatest_lean(&from_text) > 5);
}

static void fails_cleanly_at_every_point(void **state) {
    sweep_model(*state, stl_reader, text_bytes("solid\n" FACET FACET "endsolid\n"));
    sweep_model(*state, stl_reader, (Bytes){(const char *)&TWO_FACETS, TWO_FACETS_SIZE});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(reads_text_as_exporters_write_it), JOB_TEST(text_errors_give_line_and_cause),
        JOB_TEST(reads_binary_by_its_size),         JOB_TEST(binary_errors_give_the_cause),
        JOB_TEST(both_forms_give_one_mesh),         JOB_TEST(fails_cleanly_at_every_point),
    };
    return cmocka_run_group_tests_name("stl", tests, NULL, NULL);
}
