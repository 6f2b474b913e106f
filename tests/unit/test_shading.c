/* Each term of the shading equations against values worked out on paper, on every kernel. One ray
 * goes down the z axis from z = 5. A plane turned by 60 degrees meets it at a cosine of 1/2. */
#include <stdio.h>

#include "images.h"
#include "raypost.h"
#include "uploads.h"

#define TILTED "plane\nrotate 60 0 1 0\n"

typedef struct {
    const char *scene, *material;
    double color[3];
} Case;

/* The material under test is `m`, and is current when the case's scene starts. */
static void check_on(Job *job, const Kernel *kernel, const Case *expected, Filter filter) {
    char scene[1024], library[1024];
    snprintf(scene, sizeof scene, "image 1 1\nlookat 0 0 5 0 0 0\nmtllib a.mtl\nusemtl m\n%s\n",
             expected->scene);
    snprintf(library, sizeof library,
             "newmtl m\n%s\nnewmtl pane\nTf .5 .25 1\nnewmtl veil\nd .25\nnewmtl solid\n",
             expected->material);
    job_restart(job);
    Bytes png;
    if (!raypost_render(job, kernel,
                        UPLOAD(TEXT("a.scn", scene), TEXT("a.mtl", library),
                               TEXT("dim.ppm", "P3 1 1 1000  2 500 250\n"),
                               TEXT("ramp.ppm", "P2 4 1 10  0 0 10 10\n"),
                               TEXT("tall.ppm", "P2 1 2 10  10 0\n"),
                               TEXT("lean.ppm", "P3 1 1 10  8 5 9\n")),
                        &(Options){.samples = 1, .filter = filter}, &png))
        fail_msg("%s: %s", expected->scene, job->problem.detail);
    Image image = decoded(job, png);
    for (int channel = 0; channel < 3; channel++) {
        uint32_t level = channel_at(&image, 0, channel) / 257;
        if (level != floor(255 * expected->color[channel] + 0.5))
            fail_msg("%s\n%s\nchannel %d is %u, not %.2f", expected->scene, expected->material,
                     channel, level, 255 * expected->color[channel]);
    }
}

static void check(Job *job, const Case *cases, size_t count, Filter filter) {
    static const char *const kernels[] = {"baseline", "neon", "avx2", "avx512"};
    for (size_t k = 0; k < COUNT_OF(kernels); k++)
        for (size_t i = 0; kernel_choose(kernels[k]) && i < count; i++)
            check_on(job, kernel_choose(kernels[k]), &cases[i], filter);
}

#define CHECK(...)                                                                                 \
    check(*state, (Case[]){__VA_ARGS__}, COUNT_OF(((Case[]){__VA_ARGS__})), FILTER_BILINEAR)

static void flat_scenes_show_ke_plus_ka(void **state) {
    CHECK({"plane", "Ka 0.5", {0.5, 0.5, 0.5}},
          {"plane", "Ka .1 .2 .9\nKe .3 0 .9\nKd 1\nKs 1", {0.4, 0.2, 1}},
          {"plane\ncolor .2 .4 .6", "Ka 1", {0.2, 0.4, 0.6}},
          {"gamma 2\nplane", "Ka .16 .36 .64", {0.4, 0.6, 0.8}},
          {"background .2 .4 .6\nsphere 9 0 0 1", "Ka 1", {0.2, 0.4, 0.6}});
}

static void ambient_light_adds_up_and_casts_no_shadow(void **state) {
    CHECK({"ambient .4 .8 1\nplane", "Ka .5 .5 .2\nKe .2 0 0", {0.4, 0.4, 0.2}},
          {"ambient .2 .2 .2\nlight 0 0 -9  .2 .4 .6  1 1 1  1 1 1\nplane",
           "Ka .5\nKd 1",
           {0.2, 0.3, 0.4}},
          {"ambient 0 0 0\nplane\ncolor .2 .4 .6", "", {0.2, 0.4, 0.6}});
}

static void diffuse_light_follows_the_cosine(void **state) {
    CHECK({"sun 3 0 4  1 .5 1\nplane", "Kd 1 1 .25", {0.8, 0.4, 0.2}},
          {"light 400 0 300  1 1 1\nplane", "Kd 1", {0.6, 0.6, 0.6}},
          {"sun 0 0 1  .8 .8 .8\n" TILTED, "Kd 1", {0.4, 0.4, 0.4}},
          {"sun 0 0 1  .8 .8 .8\nplane\nrotate 180 0 1 0", "Kd 1", {0.8, 0.8, 0.8}},
          {"sun 0 0 -1  1 1 1\nplane", "Kd 1", {0, 0, 0}});
}

/* A light 60 degrees off gives N.H = cos 30. */
static void highlights_follow_the_halfway_vector(void **state) {
    CHECK({"sun 1.7320508 0 1  1 1 1\nplane", "Ks 1 .5 0\nNs 4", {0.5625, 0.28125, 0}},
          {"light 1.7320508 0 1  0 0 0  1 1 1  .8 .6 0\nplane", "Ks 1\nNs 2", {0.6, 0.45, 0}},
          {"sun 9 0 1  1 1 1\nplane", "Ks .4\nNs 0", {0.4, 0.4, 0.4}},
          {"sun 1.7320508 0 1  1 1 1\nplane", "Ks 1\nNs 1\nmap_Ns dim.ppm", {0.75, 0.75, 0.75}});
}

static void shadows_are_tinted_on_entering_only(void **state) {
#define LIT "light 4 0 3  1 1 1\nplane\n"
#define BETWEEN "sphere 2 0 1.5 .5\n"
    CHECK({LIT "usemtl solid\n" BETWEEN, "Kd 1", {0, 0, 0}},
          {LIT "usemtl solid\nsphere 8 0 6 .5", "Kd 1", {0.6, 0.6, 0.6}},
          {LIT "usemtl pane\n" BETWEEN, "Kd .8", {0.24, 0.12, 0.48}},
          {LIT "usemtl pane\n" BETWEEN "sphere 3 0 2.25 .5", "Kd .8", {0.12, 0.03, 0.48}},
          {LIT "usemtl pane\nsphere 4 0 3 .5", "Kd .8", {0.24, 0.12, 0.48}},
          {LIT "usemtl pane\ntriangle 2 -9 0  2 9 0  2 0 9", "Kd 1", {0.6, 0.6, 0.6}},
          {LIT "usemtl pane\ntriangle 2 9 0  2 -9 0  2 0 9", "Kd .8", {0.24, 0.12, 0.48}},
          /* Exactly along the edge that two triangles share. */
          {LIT "usemtl pane\ntriangle 2 0 0  2 -9 0  2 0 9\ntriangle 2 9 0  2 0 0  2 0 9",
           "Kd .8",
           {0.24, 0.12, 0.48}},
          {LIT "usemtl veil\n" BETWEEN, "Kd 1", {0.3375, 0.3375, 0.3375}},
          {LIT "usemtl solid\nplane\ntranslate 4 0 0\nrotate 90 0 1 0", "Kd 1", {0.6, 0.6, 0.6}});
}

/* At 60 degrees, R = Ks + (1 - Ks) / 32. */
static void reflection_is_ks_times_schlicks_term(void **state) {
#define SKY "ambient 0 0 0\nbackground 1 1 1\n"
    CHECK({SKY "plane", "Ks .5 .8 0", {0.25, 0.64, 0}},
          {SKY TILTED, "Ks .5 .2 0", {0.2578125, 0.045, 0}},
          {SKY "plane\nsphere 0 0 9 1  1 .4 0", "Ks .5", {0.25, 0.1, 0}},
          {SKY "depth 1\nplane\nsphere 0 0 9 1  1 .4 0", "Ks .5", {0.25, 0.25, 0.25}},
          /* Between two mirrors: three surfaces, then the background. */
          {SKY "depth 3\nplane\nplane\ntranslate 0 0 9", "Ks .9", {0.531441, 0.531441, 0.531441}});
}

static void transmission_follows_snell_and_tf(void **state) {
    CHECK({SKY "plane", "Tf .8 .4 0\nKs .5", {0.45, 0.35, 0.25}},
          {SKY TILTED, "Tf .64", {0.62, 0.62, 0.62}},
          {SKY "sphere", "Tf .8 .4 .2\nNi 1.5", {0.8, 0.4, 0.2}},
          {SKY "plane\nrotate 180 0 1 0", "Tf .2", {1, 1, 1}},
          {SKY "plane\nrotate 180 0 1 0", "Ni 1.5", {0, 0, 0}},
          /* With Ni = sqrt 3, 60 degrees become 30, so the ray turns by 30. */
          {SKY TILTED "sphere -2 0 -3.4641 .05  1 0 0", "Tf .64\nNi 1.7320508", {0.62, 0, 0}},
          /* From inside, 60 degrees are past the critical angle. */
          {SKY "plane\nrotate 240 0 1 0\nsphere 3.4641 0 -2 .05  .2 .4 1",
           "Tf .5\nKs .1\nNi 1.5",
           {0.2, 0.4, 1}});
}

static void see_through_surfaces_blend_unbent_and_cost_no_depth(void **state) {
    CHECK({"background 0 0 .8\nplane", "Ka .8 0 0\nd .25", {0.2, 0, 0.6}},
          {"depth 1\nplane\nplane\ntranslate 0 0 -1\nsphere 0 0 -9 1  0 .8 0",
           "Ka .8 0 0\nTr .5",
           {0.6, 0.2, 0}},
          {"background 0 0 .8\nsquare\ntranslate .75 0 0", "Ka 1\nmap_d ramp.ppm", {0, 0, 0.8}},
          {"background 0 0 .8\nsquare\ntranslate -.75 0 0", "Ka 1 0 0\nmap_d ramp.ppm", {1, 0, 0}});
}

static void maps_multiply_interpolate_and_wrap(void **state) {
    CHECK({"square", "Ka 1 .8 .8\nmap_Ka dim.ppm", {0.002, 0.4, 0.2}},
          {"sun 0 0 1 1 1 1\nsquare", "Kd 1 .8 .8\nmap_Kd dim.ppm", {0.002, 0.4, 0.2}},
          {SKY "square", "Ks 1\nmap_Ks dim.ppm", {0, 0.25, 0.0625}},
          {"square\ntranslate -.125 0 0", "Ka 1\nmap_Ka ramp.ppm", {0.75, 0.75, 0.75}},
          {"square\ntranslate 0 -.25 0", "Ka 1\nmap_Ka tall.ppm", {0.75, 0.75, 0.75}},
          {"square\ntranslate .875 0 0", "Ka 1\nmap_Ka ramp.ppm", {0, 0, 0}},
          {"plane\ntranslate .875 0 0", "Ka 1\nmap_Ka ramp.ppm", {0.25, 0.25, 0.25}},
          {"plane\ntranslate .875 0 0", "Ka 1\nmap_Ka -clamp on ramp.ppm", {0, 0, 0}},
          {"square", "Ka 1\nmap_Ka -s .5 1 1 -o .3125 0 0 ramp.ppm", {0.75, 0.75, 0.75}});
    /* Catmull-Rom weights at three quarters are -3, 29, 111 and -9 128ths. */
    check(*state,
          &(Case){"square\ntranslate -.125 0 0",
                  "Ka 1\nmap_Ka ramp.ppm",
                  {0.796875, 0.796875, 0.796875}},
          1, FILTER_BICUBIC);
}

/* lean.ppm holds the normal (0.6, 0, 0.8). */
static void relief_maps_turn_the_normal(void **state) {
    CHECK({"sun 3 0 4  .8 .8 .8\nsquare", "Kd 1\nbump lean.ppm", {0.8, 0.8, 0.8}},
          {"sun 3 0 4  1 1 1\nsquare\nrotate 180 0 0 1", "Kd 1\nbump lean.ppm", {0.28, 0.28, 0.28}},
          /* The inverse transpose makes it (0.6 / 0.75, 0, 0.8), which is 45 degrees. */
          {"sun 0 0 1  1 1 1\nsquare\nscale .75 1 1",
           "Kd 1\nbump lean.ppm",
           {0.7071, 0.7071, 0.7071}},
          {"sun 3 0 4  1 1 1\nsphere\nrotate 90 0 1 0", "Kd .8\nnorm lean.ppm", {0.8, 0.8, 0.8}},
          /* The ramp rises by 4 in a unit of u; a hundredth of that, 18.75 times, is 3 in 4. */
          {"sun -3 0 4  1 1 1\nsquare", "Kd .8\nbump -bm 18.75 ramp.ppm", {0.8, 0.8, 0.8}},
          /* A mapped normal may face a light that the true surface hides. */
          {"sun 9 0 -1  1 1 1\nsquare", "Kd 1\nbump lean.ppm", {0, 0, 0}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(flat_scenes_show_ke_plus_ka),
        JOB_TEST(ambient_light_adds_up_and_casts_no_shadow),
        JOB_TEST(diffuse_light_follows_the_cosine),
        JOB_TEST(highlights_follow_the_halfway_vector),
        JOB_TEST(shadows_are_tinted_on_entering_only),
        JOB_TEST(reflection_is_ks_times_schlicks_term),
        JOB_TEST(transmission_follows_snell_and_tf),
        JOB_TEST(see_through_surfaces_blend_unbent_and_cost_no_depth),
        JOB_TEST(maps_multiply_interpolate_and_wrap),
        JOB_TEST(relief_maps_turn_the_normal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
