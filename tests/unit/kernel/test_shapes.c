/* Each shape against distances, normals and map coordinates worked out on paper. */
#include "rig.h"

#include "trace/kernel/interaction.h"

#define MISS (-1)

typedef struct {
    const char *scene;
    double origin[3], direction[3];
    double distance, outward[3], u, v;
} Case;

static Vec3 vec3_of(const double at[3]) {
    return vec3(at[0], at[1], at[2]);
}

static void check_interaction(const World *world, const Ray *ray, const Hit *hit,
                              const Case *expected) {
    SurfaceInteraction si;
    interaction_at(world, ray, hit, &si);
    Vec3 outward = vec3_unit(vec3_of(expected->outward));
    bool entering = vec3_dot(outward, vec3_of(expected->direction)) < 0;
    assert_int_equal(bits_of(si.entering) & 1, entering);
    Vec3 geometric_normal =
        vec3(si.geometric_normal.x[0], si.geometric_normal.y[0], si.geometric_normal.z[0]);
    assert_near(vec3_length(vec3_sub(geometric_normal, vec3_scale(outward, entering ? 1 : -1))), 0,
                1e-4);
    UvDerivatives mapping =
        interaction_uv_derivatives(&world->objects[hit->object[0]], hit, &si, hit->found, 0);
    assert_near(mapping.u[0], expected->u, 1e-4);
    assert_near(mapping.v[0], expected->v, 1e-4);
}

static void check(Job *job, const Case *cases, size_t count) {
    for (const Case *expected = cases; expected < cases + count; expected++) {
        Scene scene =
            must_load(job, UPLOAD(TEXT("a.scn", expected->scene), TEXT("t.obj", MAPPED_OBJ)));
        World world = world_of(job, &scene, 64);
        Ray ray = {.t_max = NO_RAY};
        Hit hit;
        set_ray(&world, &ray, 0, vec3_of(expected->origin), vec3_of(expected->direction), INFINITY);
        trace_closest(job, &world, &ray, 1, NULL, &hit);
        double distance = was_found(&hit, 0) ? distance_to(&world, &hit, 0) : MISS;
        if (fabs(distance - expected->distance) > 1e-5 * fabs(expected->distance))
            fail_msg("case %td: %.7g, not %.7g", expected - cases, distance, expected->distance);
        if (distance != MISS)
            check_interaction(&world, &ray, &hit, expected);
    }
}

static void spheres(void **state) {
    static const Case cases[] = {
        {"sphere", {0, 0, 5}, {0, 0, -1}, 4, {0, 0, 1}, 0.5, 0.5},
        {"sphere", {5, 0.5, 0}, {-1, 0, 0}, 4.1339746, {0.8660254, 0.5, 0}, 0.75, 2 / 3.},
        {"sphere", {0, 0, 0}, {-1, 0, 0}, 1, {-1, 0, 0}, 0.25, 0.5},
        {"sphere", {1.001, 0, 5}, {0, 0, -1}, .distance = MISS},
        {"sphere", {0, 0, 5}, {0, 0, 1}, .distance = MISS},
        {"sphere 1 2 3 2", {1, 2, 9}, {0, 0, -1}, 4, {0, 0, 1}, 0.5, 0.5},
        {"sphere 2 0 0 1\nrotate 90 0 1 0", {0, 0, 5}, {0, 0, -1}, 6, {0, 0, 1}, 0.25, 0.5},
        /* x^2 / 4 + z^2 = 1 at x = 1.2 has z = 0.8, and the gradient (0.3, 0, 0.8). */
        {"sphere\nscale 2 1 1", {1.2, 0, 5}, {0, 0, -1}, 4.2, {0.3, 0, 0.8}, 0.6024164, 0.5},
        {"lookat 0 0 1 0 0 0\nsphere 0 0 -1e6 1e6",
         {0, 0, 0.01},
         {0, 0, -1},
         0.01,
         {0, 0, 1},
         .5,
         .5},
    };
    check(*state, cases, COUNT_OF(cases));
}

static void planes_and_squares(void **state) {
    static const Case cases[] = {
        {"plane", {7, -3, 2}, {0, 0, -1}, 2, {0, 0, 1}, 4, -1},
        {"plane", {0, 0, -3}, {4, 0, 3}, 5, {0, 0, 1}, 2.5, 0.5},
        {"plane", {0, 0, 1}, {1, 0, 0}, .distance = MISS},
        {"plane\nrotate -90 1 0 0", {1, 2, -1}, {0, -1, 0}, 2, {0, 1, 0}, 1, 1},
        {"square", {0.5, -0.5, 2}, {0, 0, -1}, 2, {0, 0, 1}, 0.75, 0.25},
        {"square", {1.001, 0, 2}, {0, 0, -1}, .distance = MISS},
        /* The line listed last acts first: scaled to 2, then moved to x = 1 to 5. */
        {"square\ntranslate 3 0 0\nscale 2", {4.5, 0, 1}, {0, 0, -1}, 1, {0, 0, 1}, 0.875, 0.5},
        {"square\nscale 2\ntranslate 3 0 0", {4.5, 0, 1}, {0, 0, -1}, 1, {0, 0, 1}, 0.125, 0.5},
    };
    check(*state, cases, COUNT_OF(cases));
}

static void cubes(void **state) {
    static const Case cases[] = {
        {"cube", {0.2, 0.6, 3}, {0, 0, -1}, 2, {0, 0, 1}, 0.6, 0.8},
        {"cube", {0.2, 0.6, -3}, {0, 0, 1}, 2, {0, 0, -1}, 0.4, 0.8},
        {"cube", {3, 0.6, 0.2}, {-1, 0, 0}, 2, {1, 0, 0}, 0.4, 0.8},
        {"cube", {-3, 0.6, 0.2}, {1, 0, 0}, 2, {-1, 0, 0}, 0.6, 0.8},
        {"cube", {0.2, 3, 0.6}, {0, -1, 0}, 2, {0, 1, 0}, 0.6, 0.2},
        {"cube", {0.2, -3, 0.6}, {0, 1, 0}, 2, {0, -1, 0}, 0.6, 0.8},
        {"cube", {0, 0, 0}, {3, 0, 4}, 1.25, {0, 0, 1}, 0.875, 0.5},
        {"cube", {0, 1.001, 3}, {0, 0, -1}, .distance = MISS},
        {"cube\nscale 1 1 1e-6", {0.98, 0, 3}, {0, 0, -1}, 3, {0, 0, 1}, 0.99, 0.5},
    };
    check(*state, cases, COUNT_OF(cases));
}

static void cylinders(void **state) {
    static const Case cases[] = {
        {"cylinder", {3, 0, 0.25}, {-1, 0, 0}, 2, {1, 0, 0}, 0.5, 0.25},
        {"cylinder", {0.5, 0, 3}, {0, 0, -1}, 2, {0, 0, 1}, 0.75, 0.5},
        {"cylinder", {0.5, 0, -3}, {0, 0, 1}, 3, {0, 0, -1}, 0.75, 0.5},
        {"cylinder", {1.001, 0, 3}, {0, 0, -1}, .distance = MISS},
        {"cylinder", {3, 0, 1.001}, {-1, 0, 0}, .distance = MISS},
        {"cylinder", {0, 0, 0.5}, {0, 1, 0}, 1, {0, 1, 0}, 0.75, 0.5},
        /* The radius is 0.75 halfway up, and the wall leans in by a half. */
        {"tapered_cylinder", {0, 3, 0.5}, {0, -1, 0}, 2.25, {0, 1, 0.5}, 0.75, 0.5},
        {"tapered_cylinder", {0.75, 0, 3}, {0, 0, -1}, 2.5, {1, 0, 0.5}, 0.5, 0.5},
        {"tapered_cylinder", {0.4, 0, 3}, {0, 0, -1}, 2, {0, 0, 1}, 0.7, 0.5},
        {"tapered_cylinder 2", {1.5, 0, -1}, {0, 0, 1}, 1.5, {1, 0, -1}, 0.5, 0.5},
        {"cone", {0.25, 0, 3}, {0, 0, -1}, 2.25, {1, 0, 1}, 0.5, 0.75},
        {"cone", {3, 0, 1.5}, {-1, 0, 0}, .distance = MISS}, /* its mirror image isn't drawn */
        {"cone", {1.5, 0, 1.5}, {-1, 0, -1}, 1.4142136, {1, 0, 1}, 0.5, 0.5}, /* along a side */
    };
    check(*state, cases, COUNT_OF(cases));
}

static void triangles(void **state) {
#define TRIANGLE "triangle 0 0 0  2 0 0  0 4 0"
    static const Case cases[] = {
        {TRIANGLE, {0.5, 2, 3}, {0, 0, -1}, 3, {0, 0, 1}, 0.25, 0.5},
        {TRIANGLE, {0.5, 2, -3}, {0, 0, 1}, 3, {0, 0, 1}, 0.25, 0.5},
        {TRIANGLE, {1.001, 2, 3}, {0, 0, -1}, .distance = MISS},
        {TRIANGLE, {-1, 1, 0}, {1, 0, 0}, .distance = MISS},
        {TRIANGLE "\nscale -1 1 1", {-0.5, 2, 3}, {0, 0, -1}, 3, {0, 0, 1}, 0.25, 0.5},
        {"triangle 0 0 0  1 1 0  2 2 0", {1, 1, 3}, {0, 0, -1}, .distance = MISS},
        {"obj t.obj\nrotate 90 0 1 0", {3, 0.5, -0.25}, {-1, 0, 0}, 3, {1, 0, 0}, 0.25, 0.5},
    };
    check(*state, cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {JOB_TEST(spheres), JOB_TEST(planes_and_squares),
                                       JOB_TEST(cubes), JOB_TEST(cylinders), JOB_TEST(triangles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
