#include "uploads.h"

#include <stdio.h>

#include "meshes.h"

#define assert_vector(v, at_x, at_y, at_z)                                                         \
    (assert_near((v).x, at_x, 1e-9), assert_near((v).y, at_y, 1e-9), assert_near((v).z, at_z, 1e-9))

static Scene scene_of(Job *job, const char *text) {
    return must_load(job, UPLOAD(TEXT("a.scn", text)));
}

static void defaults(void **state) {
    Scene scene = scene_of(*state, "sphere");
    assert_true(scene.width == 512 && scene.height == 512 && scene.depth == 16 && scene.gamma == 1);
    assert_false(scene.has_camera || scene.has_background || scene.has_ambient || scene.studio);
    assert_color(material_of(&scene, 0)->specular_color, 1, 1, 1);
    assert_int_equal(((Job *)*state)->warning_count, 0);
}

static void settings_and_the_last_one_counts(void **state) {
    Scene scene = scene_of(*state, "IMAGE 1 2\nimage 640 480 my picture.ppm\northographic 3\n"
                                   "camera 1 2 3 0 0 -1 0 1 0 40\ndepth 9\ngamma 2.2 # sRGB\n"
                                   "background 1 .5 0\nambient 0 0 0\nStudio\ncube");
    assert_true(scene.width == 640 && scene.height == 480 && scene.depth == 9);
    assert_true(scene.has_camera && scene.has_gamma && scene.has_ambient && scene.studio);
    assert_true(scene.camera.height == 3 && scene.camera.fov == 40 && scene.gamma == 2.2);
    assert_vector(scene.camera.eye, 1, 2, 3);
    assert_color(scene.background, 1, 0.5, 0);

    scene = scene_of(*state, "lookat 1 2 3 1 2 0\ncube");
    assert_vector(scene.camera.gaze, 0, 0, -3);
    assert_vector(scene.camera.up, 0, 1, 0);
    assert_true(scene.camera.fov == 45);
}

static void lights(void **state) {
    Scene scene = scene_of(*state, "light 1 2 3 .1 .1 .1 .2 .2 .2 .3 .3 .3\nlight 0 0 0 1 2 3\n"
                                   "sun 0 1e-200 0 1 1 1\ncube");
    const Light *light = scene.lights.items;
    assert_color(light[0].ambient, 0.1, 0.1, 0.1);
    assert_color(light[0].diffuse, 0.2, 0.2, 0.2);
    assert_color(light[0].specular, 0.3, 0.3, 0.3);
    assert_color(light[1].ambient, 0, 0, 0);
    assert_color(light[1].specular, 1, 2, 3);
    assert_true(light[1].kind == LIGHT_POINT && light[2].kind == LIGHT_SUN);
    assert_vector(light[2].place, 0, 1, 0);
    assert_warning(*state, 0, "usemtl");
}

static void shapes(void **state) {
    Scene scene = scene_of(*state, "tapered_cylinder\ntapered_cylinder 2\ncylinder\ncone\nplane\n"
                                   "square\nsphere 0 0 0 0 1 1 1\ntriangle 1 2 3 4 5 6 7 8 0\n");
    const Shape *shape = scene.shapes.items;
    assert_int_equal(scene.shapes.count, 7);
    assert_true(shape[0].taper == 0.5 && shape[1].taper == 2 && shape[2].taper == 1);
    assert_true(shape[3].kind == SHAPE_CYLINDER && shape[3].taper == 0);
    assert_true(shape[4].kind == SHAPE_PLANE && shape[5].kind == SHAPE_SQUARE);
    assert_vector(scene.triangles.items[shape[6].triangle].corners[2], 7, 8, 0);
    assert_int_equal(scene.materials.count, 1);
    assert_int_equal(scene_of(*state, "sphere 0 0 0 0").shapes.count, 0);
}

static void colors_are_unlit_and_the_last_counts(void **state) {
    Scene scene = scene_of(*state, "sphere 0 0 0 1 1 0 0\ncolor 0 1 0\ncube\ncolor 0 1 0\n"
                                   "sphere 0 0 0 1 0 0 2");
    assert_int_equal(scene.materials.count, 2);
    assert_true(scene.shapes.items[0].recolored && material_of(&scene, 0)->unlit);
    assert_color(material_of(&scene, 1)->color, 0, 1, 0);
    assert_color(material_of(&scene, 2)->color, 0, 0, 2);
}

static void the_last_transform_acts_first(void **state) {
    Scene scene = scene_of(*state, "cube\ntranslate 10 0 0\n# a comment\nrotate 90 0 0 1\nscale 2\n"
                                   "#\nsphere 1 0 0 2\nrotate 90 0 0 1\nscale 3 1 1");
    assert_vector(affine_point(&scene.shapes.items[0].to_world, vec3(1, 0, 0)), 10, 2, 0);
    assert_vector(affine_point(&scene.shapes.items[1].to_world, vec3(1, 0, 0)), 0, 9, 0);
}

static Affine random_step(uint64_t *seed, char *line, size_t size) {
    Vec3 v = vec3(random_between(seed, 0.2, 3), random_between(seed, -3, -0.2),
                  random_between(seed, 0.2, 3));
    double angle = random_between(seed, -720, 720);
    uint32_t kind = random_next(seed) % 3;
    if (kind == 0)
        snprintf(line, size, "rotate %.17g %.17g %.17g %.17g", angle, v.x, v.y, v.z);
    else
        snprintf(line, size, "%s %.17g %.17g %.17g", kind == 1 ? "scale" : "translate", v.x, v.y,
                 v.z);
    return kind == 0   ? affine_rotation(angle, v)
           : kind == 1 ? affine_scaling(v)
                       : affine_translation(v);
}

static void random_transforms_act_as_their_steps(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        char text[1024] = "sphere 1 2 3 0.5", line[128];
        Affine steps[6];
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            steps[i] = random_step(&seed, line, sizeof line);
            snprintf(text + strlen(text), sizeof text - strlen(text), "\n%s", line);
        }
        Vec3 expected = vec3(1.5, 1.5, 4);
        for (size_t i = COUNT_OF(steps); i--;)
            expected = affine_point(&steps[i], expected);
        Vec3 actual = affine_point(&scene_of(*state, text).shapes.items->to_world, vec3(1, -1, 2));
        assert_vector(actual, expected.x, expected.y, expected.z);
    }
}

static void errors_say_where_and_what(void **state) {
    static const struct {
        const char *line, *words;
    } CASES[] = {
        {"spehre", "did you mean 'sphere'?"},
        {"teapot", "expected one of: "},
        {"translate 1 2", "too few numbers: expected 'translate x y z'"},
        {"translate 1 2 3 4", "too many numbers"},
        {"scale 1 2", "too few or too many numbers (2)"},
        {"light 1 2 3 4 5 6 7", "x y z r g b"},
        {"cube 2", "alone on its line"},
        {"scale 0,5", "decimal comma"},
        {"scale nan", "NaN"},
        {"scale 1e300", "too large"},
        {"scale 1e-300", "too small"},
        {"scale 1 0 1", "scale is zero"},
        {"rotate 90 0 0 0", "axis is zero"},
        {"sun 0 0 0 1 1 1", "is zero"},
        {"camera 0 0 0 0 0 0 0 1 0 40", "gaze is zero"},
        {"camera 0 0 0 0 0 1 0 0 0 40", "up is zero"},
        {"lookat 1 1 1 1 1 1", "is zero"},
        {"lookat 0 5 0 0 0 0", "along the gaze"},
        {"lookat 0 0 5 0 0 0 0 1 0 180", "between 0 and 180"},
        {"lookat 0 0 5 0 0 0 0 1 0 0", "between 0 and 180"},
        {"sphere 0 0 0 -1", "negative"},
        {"tapered_cylinder -1", "negative"},
        {"color 1 -1 1", "negative"},
        {"image 0 10", "whole number"},
        {"image 10 1.5", "whole number"},
        {"image 10 10 10", "too many numbers"},
        {"depth 33", "1 to 32"},
        {"gamma 0", "gamma"},
        {"orthographic 0", "above 0"},
        {"usemtl", "name is missing"},
        {"model # none", "name is missing"},
        {"usemtl gold", "unknown material 'gold'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[128];
        snprintf(text, sizeof text, "cube\n%s\nsphere\n", CASES[i].line);
        must_refuse(*state, UPLOAD(TEXT("a.scn", text)));
        assert_problem(*state, FAULT_CONTENT, 2, CASES[i].words);
        assert_string_equal(((Job *)*state)->problem.file, "a.scn");
    }
}

static void a_shape_closes(void **state) {
    must_refuse(*state, UPLOAD(TEXT("a.scn", "cube\n#\nscale 2")));
    assert_problem(*state, FAULT_CONTENT, 3, "no open shape");
    must_refuse(*state, UPLOAD(TEXT("a.scn", "cube\ndepth 2\ncolor 1 1 1")));
    assert_problem(*state, FAULT_CONTENT, 3, "no open shape");
    must_refuse(*state, UPLOAD(TEXT("a.scn", "image 4 4\n")));
    assert_problem(*state, FAULT_CONTENT, 1, "no shapes");
}

/* Whatever loads passes the checks of try_load. */
static void extreme_numbers_load_soundly_or_not_at_all(void **state) {
    static const char *const SIZES[] = {"1", "-3", "1e-5", "1e6", "1e-11", "1e11", "1e-320"};
    Job *job = *state;
    uint64_t seed = 2;
    int loaded = 0;
    for (int round = 0; round < 2000; round++) {
        Writing text = {0};
        job_restart(job);
        write_text(job, &text, "%s", round % 2 ? "cube" : "model m.obj");
        for (int i = 0; i < 4; i++) {
            write_text(job, &text, "\n%s", i % 2 ? "scale" : round % 3 ? "rotate 33" : "translate");
            for (int axis = 0; axis < 3; axis++)
                write_text(job, &text, " %s", SIZES[random_next(&seed) % (2 + round % 6)]);
        }
        SourceFile file = {"a.scn", ROLE_FILE, written(&text)};
        Scene scene;
        loaded += try_load(job, UPLOAD(file, TEXT("m.obj", TRIANGLE_OBJ)), (Options){0}, &scene);
    }
    assert_in_range(loaded, 200, 1800);
}

static void refused_under(Job *job, Limits limits, const char *text) {
    Scene scene;
    job_restart(job);
    job->limits = limits;
    assert_false(try_load(job, UPLOAD(TEXT("a.scn", text), TEXT("m.obj", TRIANGLE_OBJ "f 3 2 1\n")),
                          (Options){0}, &scene));
}

static void refusals_name_their_limits(void **state) {
    Limits limits = DEFAULT_LIMITS;
    limits.max_lights = 1;
    limits.max_primitives = 3;
    refused_under(*state, limits, "image 8193 1\ncube");
    assert_limit(*state, LIMIT_SIDE, 1);
    refused_under(*state, limits, "sun 1 1 1 1 1 1\nlight 1 1 1 1 1 1\ncube");
    assert_limit(*state, LIMIT_LIGHTS, 2);
    refused_under(*state, limits, "cube\ncube\ncube\ncube");
    assert_limit(*state, LIMIT_PRIMITIVES, 4);
    refused_under(*state, limits, "model m.obj\nmodel m.obj\nmodel m.obj");
    assert_limit(*state, LIMIT_PRIMITIVES, 3);
}

static void a_file_named_again_shares_its_mesh(void **state) {
    Scene scene =
        must_load(*state, UPLOAD(TEXT("a.scn", "obj my m.obj # one\nmodel ./MY M.obj\n"
                                               "model \"my m.obj\"\nmodel s.stl"),
                                 TEXT("my m.obj", TRIANGLE_OBJ), TEXT("s.stl", TRIANGLE_STL)));
    assert_true(scene.shapes.count == 4 && scene.meshes.count == 2);
    assert_true(scene.shapes.items[2].mesh == 0 && scene.shapes.items[3].mesh == 1);
}

static void the_look_and_the_up_axis(void **state) {
    SourceFile stl = TEXT("m.stl", TRIANGLE_STL);
    Scene scene = must_load(*state, UPLOAD(stl));
    assert_true(scene.studio && scene.up == UP_Z);
    scene = must_load_with(*state, UPLOAD(stl), (Options){.look = LOOK_CLASSIC, .up = UP_Y});
    assert_false(scene.studio || scene.up == UP_Z);
    assert_true(must_load(*state, UPLOAD(stl, TEXT("a.scn", "studio\nmodel m.stl"))).up == UP_Z);
    assert_false(must_load(*state, UPLOAD(stl, TEXT("a.scn", "model m.stl"))).up == UP_Z);
    assert_false(must_load(*state, UPLOAD(stl, TEXT("a.scn", "studio\nmodel m.stl\nscale 2"))).up ==
                 UP_Z);

    assert_true(must_load(*state, UPLOAD(TEXT("", "v -1 -1 0\nv 1 1 0\nv 0 0 1\nf 1 2 3\n"))).up ==
                UP_Z);
    assert_false(must_load(*state, UPLOAD(TEXT("", "v 0 0 0\nv 1 1 0\nv 0 0 1\nf 1 2 3\n"))).up ==
                 UP_Z);
    assert_false(must_load(*state, UPLOAD(TEXT("", "v 0 -1 0\nv 1 1 0\nv 0 2 0\nf 1 2 3\n"))).up ==
                 UP_Z);
}

static void a_turn_by_nothing_needs_no_axis(void **state) {
    Scene scene = scene_of(*state, "cube\nrotate 0 0 0 0");
    assert_vector(scene.shapes.items->to_world.rows[0], 1, 0, 0);
}

static void slips_get_one_warning(void **state) {
    scene_of(*state, "cube\ncolor 255 128 0\ncube\ncolor 0 0 255");
    assert_warning(*state, 2, "write 1 0.502 0");
    scene_of(*state, "background 135 206 235\ncube\ncolor 2 0 0");
    assert_warning(*state, 1, "far above 1");
    scene_of(*state, "light 0 0 9  40 36 30\ncube\ncolor 160 160 160\nlight 0 9 0  255 200 100");
    assert_warning(*state, 4, "far above 1");
    must_load(*state, UPLOAD(TEXT("a.scn", "cube\nusemtl m"), TEXT("a.mtl", "newmtl m")));
    assert_warning(*state, 2, "no shape follows");
    must_load(*state,
              UPLOAD(TEXT("a.scn", "usemtl m\nusemtl m\ncube"), TEXT("a.mtl", "newmtl m\nKa 1")));
    assert_warning(*state, 1, "no shape follows");
}

static EnvironmentSource environment_of(Job *job, const char *text, Options options,
                                        const char *name) {
    Scene scene = must_load_with(
        job, UPLOAD(TEXT("a.scn", text), TEXT("sky 2.ppm", RED_PPM), TEXT("b.ppm", RED_PPM)),
        options);
    assert_true(scene.environment.given && scene.images.count == 1);
    assert_string_equal(scene.images.items[scene.environment.image].name, name);
    return scene.environment;
}

static void an_environment_comes_from_the_scene_or_the_option(void **state) {
    EnvironmentSource own =
        environment_of(*state, "environment sky 2.ppm\ncube", (Options){0}, "sky 2.ppm");
    assert_true(own.strength == 1 && own.degrees == 0);
    own = environment_of(*state, "environment b.ppm .5 # dim\ncube", (Options){0}, "b.ppm");
    assert_true(own.strength == 0.5 && own.degrees == 0);
    own =
        environment_of(*state, "environment \"sky 2.ppm\" 2 -90\ncube", (Options){0}, "sky 2.ppm");
    assert_true(own.strength == 2 && own.degrees == -90);
    own = environment_of(*state, "environment gone.hdr 2\ncube", (Options){.environment = "b.ppm"},
                         "b.ppm");
    assert_true(own.strength == 1);

    must_refuse(*state, UPLOAD(TEXT("a.scn", "cube\nenvironment gone.hdr")));
    assert_problem(*state, FAULT_MISSING_FILE, 2, "'gone.hdr' is missing");
    must_refuse(*state, UPLOAD(TEXT("a.scn", "environment a.hdr -1")));
    assert_problem(*state, FAULT_CONTENT, 1, "the strength is -1");
    Scene lone = must_load_with(*state, UPLOAD(TEXT("a.obj", MAPPED_OBJ), TEXT("b.ppm", RED_PPM)),
                                (Options){.environment = "b.ppm"});
    assert_true(lone.environment.given && !material_of(&lone, 0)->textured);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(defaults),
        JOB_TEST(a_turn_by_nothing_needs_no_axis),
        JOB_TEST(slips_get_one_warning),
        JOB_TEST(an_environment_comes_from_the_scene_or_the_option),
        JOB_TEST(settings_and_the_last_one_counts),
        JOB_TEST(lights),
        JOB_TEST(shapes),
        JOB_TEST(colors_are_unlit_and_the_last_counts),
        JOB_TEST(the_last_transform_acts_first),
        JOB_TEST(random_transforms_act_as_their_steps),
        JOB_TEST(errors_say_where_and_what),
        JOB_TEST(a_shape_closes),
        JOB_TEST(extreme_numbers_load_soundly_or_not_at_all),
        JOB_TEST(refusals_name_their_limits),
        JOB_TEST(a_file_named_again_shares_its_mesh),
        JOB_TEST(the_look_and_the_up_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
