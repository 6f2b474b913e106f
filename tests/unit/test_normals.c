#include "meshes.h"

/* A tube along z. `lead` stands before the faces. */
typedef struct {
    int sides;
    double size;
    const char *lead;
    bool soup, mixed_winding, two_sided;
} Tube;

static Mesh read_tube(Job *job, Tube tube) {
    Writing text = {0};
    uint64_t seed = 9;
    write_text(job, &text, "%s\n", tube.lead ? tube.lead : "");
    for (int i = 0; i < tube.sides; i++) {
        for (int corner = 0; corner < (tube.soup ? 4 : 2); corner++) {
            int column = i + corner / 2;
            double angle = 2 * M_PI * column / tube.sides, size = tube.size ? tube.size : 1;
            write_text(job, &text, "v %.17g %.17g %.17g\n", size * cos(angle), size * sin(angle),
                       size * 3 * (corner % 2));
        }
        int a = (tube.soup ? 4 : 2) * i + 1, b = tube.soup || i + 1 < tube.sides ? a + 2 : 1;
        bool reversed = tube.mixed_winding && random_next(&seed) % 2;
        if (!reversed || tube.two_sided)
            write_text(job, &text, "f %d %d %d %d\n", a, b, b + 1, a + 1);
        if (reversed || tube.two_sided)
            write_text(job, &text, "f %d %d %d %d\n", a + 1, b + 1, b, a);
    }
    return must_read(job, obj_parse, written(&text)).mesh;
}

static void assert_round(Mesh mesh) {
    for (uint32_t t = 0; t < mesh.triangle_count; t++) {
        for (int place = 0; place < 3; place++) {
            Vec3 p = mesh_corner(&mesh, t, place);
            double angle = degrees_between(mesh_normal(&mesh, t, place), vec3(p.x, p.y, 0));
            assert_near(fmin(angle, 180 - angle), 0, 0.01);
        }
    }
}

static void assert_flat(Mesh mesh) {
    assert_near(mesh_greatest_lean(&mesh), 0, 0.01);
}

static void smooths_up_to_forty_degrees(void **state) {
    assert_round(read_tube(*state, (Tube){.sides = 5000}));
    assert_round(read_tube(*state, (Tube){.sides = 9}));
    assert_flat(read_tube(*state, (Tube){.sides = 8}));
}

static void groups_overrule_the_crease(void **state) {
    assert_round(read_tube(*state, (Tube){.sides = 3, .lead = "s 1"}));
    assert_round(read_tube(*state, (Tube){.sides = 4, .lead = "s on"}));
    assert_null(read_tube(*state, (Tube){.sides = 30, .lead = "s off"}).normals);
    assert_null(read_tube(*state, (Tube){.sides = 30, .lead = "s 0"}).normals);
#define ROOF "v 0 0 0\nv 0 1 0\nv 5 0 -1\nv -5 0 -1\n"
    assert_flat(obj_mesh(*state, ROOF "s 1\nf 1 3 2\ns 2\nf 1 2 4"));
    assert_flat(obj_mesh(*state, ROOF "s 1\nf 1 3 2\ns off\nf 1 2 4"));
    Mesh same = obj_mesh(*state, ROOF "s 1\nf 1 3 2\ns 2\nf 3 3 3\ns 1\nf 1 2 4");
    assert_near(mesh_normal(&same, 0, 0).z, 1, 1e-6);
}

static void seams_and_winding_do_not_show(void **state) {
    for (int kind = 0; kind < 16; kind++)
        assert_round(read_tube(*state, (Tube){kind & 8 ? 4 : 12, 1, kind & 8 ? "s 1" : "", kind & 1,
                                              kind & 2, kind & 4}));
}

static void size_is_no_matter(void **state) {
    assert_round(read_tube(*state, (Tube){.sides = 20, .size = 1e-25, .soup = true}));
    assert_round(read_tube(*state, (Tube){.sides = 20, .size = 1e25, .soup = true}));
}

static void a_blade_stays_sharp(void **state) {
    assert_flat(obj_mesh(*state, "v 0 0 0\nv 0 1 0\nv 5 0 1\nv 5 0 -1\nf 1 3 2\nf 1 2 4"));
}

/* `facets` strips of a 12-sided tube along z, each cut into `rings` quads. */
static Mesh read_arc(Job *job, int facets, int rings) {
    Writing text = {0};
    for (int i = 0; i <= facets; i++)
        for (int ring = 0; ring <= rings; ring++)
            write_text(job, &text, "v %.9f %.9f %d\n", cos(M_PI * i / 6), sin(M_PI * i / 6), ring);
    for (int a = 1, step = rings + 1; a <= facets * step; a++)
        if (a % step)
            write_text(job, &text, "f %d %d %d %d\n", a, a + step, a + step + 1, a + 1);
    return must_read(job, obj_parse, written(&text)).mesh;
}

static void broad_faces_keep_a_crease_of_thirty_degrees(void **state) {
    assert_flat(read_arc(*state, 3, 1));
    assert_flat(obj_mesh(*state,
                         "v 0 0 0\nv 1 0 0\nv 1 10 0\nv 0 10 0\nv 0 -8.66 -5\nv 1 -8.66 -5\n"
                         "f 1 2 3 4\nf 5 6 2 1"));
    assert_round(read_arc(*state, 12, 1));
    assert_round(read_arc(*state, 12, 40));
}

static void a_plate_stays_flat_beside_its_chamfer(void **state) {
    Mesh mesh = obj_mesh(*state, "v 0 0 0\nv 50 0 0\nv 50 50 0\nv 0 50 0\nv 0 -.5 -.2\n"
                                 "v 50 -.5 -.2\nf 1 2 3 4\nf 5 6 2 1");
    assert_near(degrees_between(mesh_normal(&mesh, 0, 0), vec3(0, 0, 1)), 0, 0.3);
    assert_near(degrees_between(mesh_normal(&mesh, 2, 2), vec3(0, 0, 1)), 0, 0.3);
}

/* A disc's triangles are slivers, smaller than those of the chamfer around it. */
static void a_plate_of_slivers_stays_flat(void **state) {
    enum { SIDES = 200 };
    Writing text = {0};
    for (int i = 0; i < 2 * SIDES; i++) {
        double angle = 2 * M_PI * i / SIDES, radius = i < SIDES ? 10 : 12;
        write_text(*state, &text, "v %f %f %d\n", radius * cos(angle), radius * sin(angle),
                   i < SIDES);
    }
    write_text(*state, &text, "f");
    for (int i = 1; i <= SIDES; i++)
        write_text(*state, &text, " %d", i);
    for (int a = SIDES, b = 1; b <= SIDES; a = b++)
        write_text(*state, &text, "\nf %d %d %d %d", a, a + SIDES, b + SIDES, b);
    Mesh mesh = must_read(*state, obj_parse, written(&text)).mesh;
    for (uint32_t t = 0; t < SIDES - 2; t++)
        assert_near(degrees_between(mesh_normal(&mesh, t, 1), vec3(0, 0, 1)), 0, 0.1);
}

static void unusable_normals_are_made_anew(void **state) {
    Mesh mesh = obj_mesh(*state, ROOF "vn 0 0 0\nvn nan -nan(ind) 1.#QNAN\nvn 0 .6 .8\n"
                                      "f 1//3 3//1 2//3\nf 1//3 2//3 4//2\nf 1//3 3//3 2//3");
    assert_near(mesh_normal(&mesh, 0, 0).z, 1, 1e-6);
    assert_near(mesh_normal(&mesh, 1, 0).z, 1, 1e-6);
    assert_near(mesh_normal(&mesh, 2, 0).y, 0.6, 1e-6);
}

/* The three below would take minutes if they took quadratic time. */
enum { MANY = 100000 };

static void a_cone_keeps_its_tip(void **state) {
    Writing text = {0};
    write_text(*state, &text, "v 0 0 3\n");
    for (int i = 0; i < MANY; i++)
        write_text(*state, &text, "v %.9f %.9f 0\nf 1 %d %d\n", cos(2 * M_PI * i / MANY),
                   sin(2 * M_PI * i / MANY), i + 2, (i + 1) % MANY + 2);
    Mesh mesh = must_read(*state, obj_parse, written(&text)).mesh;
    assert_near(mesh_greatest_lean(&mesh), 0, 0.5);
}

static void many_faces_may_share_an_edge(void **state) {
    Writing text = {0};
    write_text(*state, &text, "v 0 0 0\nv 0 0 1\n");
    for (int i = 0; i < MANY; i++)
        write_text(*state, &text, "v %f %f 0\nf 1 2 -1\n", cos(i), sin(i));
    Mesh mesh = must_read(*state, obj_parse, written(&text)).mesh;
    assert_true(mesh_greatest_lean(&mesh) < 40.1);
}

static void all_vertices_may_coincide(void **state) {
    Writing text = {0};
    for (int i = 0; i < MANY; i++)
        write_text(*state, &text, "v 1 2 3\nv 1 2 3\nv 1 2 3\nf -1 -2 -3\n");
    Mesh mesh = must_read(*state, obj_parse, written(&text)).mesh;
    assert_int_equal(mesh.triangle_count, MANY);
    assert_near(mesh_area(&mesh), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(smooths_up_to_forty_degrees),
        JOB_TEST(groups_overrule_the_crease),
        JOB_TEST(seams_and_winding_do_not_show),
        JOB_TEST(size_is_no_matter),
        JOB_TEST(a_blade_stays_sharp),
        JOB_TEST(a_plate_stays_flat_beside_its_chamfer),
        JOB_TEST(a_plate_of_slivers_stays_flat),
        JOB_TEST(unusable_normals_are_made_anew),
        JOB_TEST(a_cone_keeps_its_tip),
        JOB_TEST(many_faces_may_share_an_edge),
        JOB_TEST(all_vertices_may_coincide),
        JOB_TEST(broad_faces_keep_a_crease_of_thirty_degrees),
    };
    return cmocka_run_group_tests_name("normals", tests, NULL, NULL);
}
