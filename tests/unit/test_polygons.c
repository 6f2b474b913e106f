#include "input/mesh/ears.h"
#include "meshes.h"

typedef struct {
    Vec2 points[MAX_POLYGON_CORNERS];
    uint32_t count;
} Outline;

static void add_point(Outline *outline, double x, double y) {
    outline->points[outline->count++] = (Vec2){{x, y}};
}

static double outline_area(const Outline *outline) {
    double sum = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        Vec2 a = outline->points[i], b = outline->points[(i + 1) % outline->count];
        sum += a.x * b.y - a.y * b.x;
    }
    return fabs(sum) / 2;
}

/* The polygon on a random plane, from a random corner and in either direction. A triangle outside
 * the outline would add to the area. The map coordinates repeat the outline's. */
static void check_cover(Job *job, const Outline *outline, uint64_t *seed) {
    double angle = random_next(seed) % 2 ? random_between(seed, 0, 360) : 0;
    Affine turn = affine_rotation(angle, vec3(1, random_between(seed, -2, 2), 1));
    uint32_t count = outline->count, start = random_next(seed) % count;
    uint32_t step = random_next(seed) % 2 ? 1 : count - 1;
    Writing text = {0};
    for (uint32_t i = 0; i < count; i++) {
        Vec2 flat = outline->points[(start + i * step) % count];
        Vec3 p = affine_point(&turn, vec3(flat.x, flat.y, 0));
        write_text(job, &text, "v %.9g %.9g %.9g\nvt %.9g %.9g\n", p.x, p.y, p.z, flat.x, flat.y);
    }
    write_text(job, &text, "f");
    for (uint32_t i = 1; i <= count; i++)
        write_text(job, &text, " %u/%u", i, i);

    Mesh mesh = must_read(job, obj_parse, written(&text)).mesh;
    assert_int_equal(mesh.triangle_count, count - 2);
    assert_near(mesh_area(&mesh), outline_area(outline), 1e-4 * outline_area(outline));
    assert_memory_equal(mesh.triangles, mesh.uv_corners, mesh.triangle_count * sizeof(Corners));
    job_restart(job);
}

static void covers_outlines_with_known_traps(void **state) {
    static const char *const cases[] = {
        "00 42 04 12",                               /* a dart */
        "00 10 20 30 31 32 22 12 02 01",             /* corners on straight edges */
        "00 00 40 40 40 44 21 04 00",                /* repeated corners */
        "00 60 66 06 00 22 24 44 42 22",             /* a bridge to a hole */
        "00 90 95 05 00 11 14 34 31 61 64 84 81 11", /* two holes, bridged along their edges */
        "00 40 42 72 77 72 42 44 04",                /* a bent spike of no width */
        "00 20 22 42 44 24 22 02",                   /* two squares that touch */
        "00 90 92 00 29 09",                /* two wedges that touch, within a right angle */
        "00 90 91 00 93 85 00 49 09",       /* three that do */
        "00 30 33 55 71 91 93 71 55 33 03", /* a bent bridge */
        "00 90 99 09 02 72 77 27 24 54 55 35 36 66 63 13 18 88 81 01", /* a spiral */
    };
    uint64_t seed = 5;
    for (size_t i = 0; i < 100 * COUNT_OF(cases); i++) {
        static Outline outline;
        outline.count = 0;
        for (const char *at = cases[i % COUNT_OF(cases)]; *at; at += at[2] ? 3 : 2)
            add_point(&outline, at[0] - '0', at[1] - '0');
        check_cover(*state, &outline, &seed);
    }
}

static void add_star(Outline *outline, uint32_t count, double turn, double low, uint64_t *seed) {
    Vec2 first = {{random_between(seed, low, 2 * low), 0}};
    add_point(outline, first.x, first.y);
    for (uint32_t i = 1; i < count; i++) {
        double angle = turn * 2 * M_PI * i / count, radius = random_between(seed, low, 2 * low);
        add_point(outline, radius * cos(angle), radius * sin(angle));
    }
    add_point(outline, first.x, first.y);
}

static void covers_random_stars_with_holes(void **state) {
    uint64_t seed = 6;
    for (int i = 0; i < 500; i++) {
        static Outline outline;
        outline.count = 0;
        uint32_t most = i % 100 ? 30 : 2040;
        add_star(&outline, 6 + random_next(&seed) % most, 1, 10, &seed);
        if (i % 3)
            add_star(&outline, 4 + random_next(&seed) % most, -1, 4, &seed);
        check_cover(*state, &outline, &seed);
    }
}

/* Columns between a floor and a roof on a grid, where very many corners line up. */
static void covers_random_combs(void **state) {
    uint64_t seed = 7;
    for (int i = 0; i < 500; i++) {
        static Outline outline;
        outline.count = 0;
        int columns = i % 100 ? 2 + (int)(random_next(&seed) % 20) : 1024;
        for (int side = -1; side <= 1; side += 2) {
            for (int column = 0; column < columns; column++) {
                double height = side * (1.0 + random_next(&seed) % 4);
                add_point(&outline, side < 0 ? column : columns - column, height);
                add_point(&outline, side < 0 ? column + 1 : columns - column - 1, height);
            }
        }
        check_cover(*state, &outline, &seed);
    }
}

/* Grows a shape square by square, each through one edge, so it touches itself all over. */
static void covers_random_mazes(void **state) {
    enum { SIDE = 8 };
    uint64_t seed = 10;
    for (int i = 0; i < 1000; i++) {
        static Outline outline;
        bool taken[SIDE][SIDE] = {{true}};
        outline.count = 0;
        for (int corner = 0; corner < 4; corner++)
            add_point(&outline, corner == 1 || corner == 2, corner >= 2);
        for (int attempt = 0; attempt < i / 2; attempt++) {
            uint32_t at = random_next(&seed) % outline.count;
            Vec2 a = outline.points[at], b = outline.points[(at + 1) % outline.count];
            double out_x = b.y - a.y, out_y = a.x - b.x;
            int x = (int)floor((a.x + b.x + out_x) / 2), y = (int)floor((a.y + b.y + out_y) / 2);
            if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || taken[x][y])
                continue;
            taken[x][y] = true;
            Vec2 *next = &outline.points[at + 1];
            memmove(next + 2, next, (outline.count - at - 1) * sizeof *next);
            next[0] = (Vec2){{a.x + out_x, a.y + out_y}};
            next[1] = (Vec2){{b.x + out_x, b.y + out_y}};
            outline.count += 2;
        }
        check_cover(*state, &outline, &seed);
    }
}

static void corners_on_an_edge_stay_corners(void **state) {
    Mesh mesh = obj_mesh(*state, "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3 4 5\n"
                                 "f 1 2 3 5\nf 5 1 2 3\nf 3 5 1 2");
    for (uint32_t t = 0; t < mesh.triangle_count; t++)
        assert_near(mesh_area_vector(&mesh, t).z, 0.5, 0);
}

static void a_bent_quad_keeps_its_first_diagonal(void **state) {
    Mesh mesh = obj_mesh(*state, "v 0 0 0\nv 1 0 .3\nv 1 1 0\nv 0 1 .3\nf 1 2 3 4");
    const Corners expected[] = {{{0, 1, 2}}, {{0, 2, 3}}};
    assert_memory_equal(mesh.triangles, expected, sizeof expected);
}

static void tangles_still_give_all_their_triangles(void **state) {
    Job *job = *state;
    uint64_t seed = 8;
    for (int i = 0; i < 300; i++) {
        Writing text = {0};
        uint32_t count = i % 100 ? 3 + random_next(&seed) % 40 : MAX_POLYGON_CORNERS;
        for (int v = 0; v < 16; v++)
            write_text(job, &text, "v %d %d %d\n", v % 4, v / 4, i % 2 * v % 3);
        write_text(job, &text, "f");
        for (uint32_t corner = 0; corner < count; corner++)
            write_text(job, &text, " %u", 1 + random_next(&seed) % 16);
        assert_int_equal(must_read(job, obj_parse, written(&text)).mesh.triangle_count, count - 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(covers_outlines_with_known_traps),
        JOB_TEST(covers_random_stars_with_holes),
        JOB_TEST(covers_random_combs),
        JOB_TEST(covers_random_mazes),
        JOB_TEST(corners_on_an_edge_stay_corners),
        JOB_TEST(a_bent_quad_keeps_its_first_diagonal),
        JOB_TEST(tangles_still_give_all_their_triangles),
    };
    return cmocka_run_group_tests_name("polygons", tests, NULL, NULL);
}
