/* Materials in the scene, paint, rods, the lines under lights, groups, includes and fit. */
#include "sweeps.h"

#include <stdio.h>

#include "meshes.h"
#include "scene/extent.h"

#define assert_vector(v, at_x, at_y, at_z)                                                         \
    (assert_near((v).x, at_x, 1e-6), assert_near((v).y, at_y, 1e-6), assert_near((v).z, at_z, 1e-6))

#define TWO_TONE_OBJ "mtllib m.mtl\nusemtl a\n" TRIANGLE_OBJ "usemtl b\nv 0 0 1\nf 1 2 4\n"
#define TWO_TONE_MTL "newmtl a\nKd 1 0 0\nNs 10\nnewmtl b\nKd 0 1 0\nNs 20\n"

static Scene scene_of(Job *job, const char *text) {
    return must_load(job, UPLOAD(TEXT("a.scn", text)));
}

static Vec3 point_of(const Scene *scene, size_t shape, double x, double y, double z) {
    return affine_point(&scene->shapes.items[shape].to_world, vec3(x, y, z));
}

static void a_scene_holds_materials(void **state) {
    Scene scene = must_load(
        *state, UPLOAD(TEXT("a.scn", "mtllib a.mtl\nusemtl red\ncube\nnewmtl red\nKa 1 0 0\n#\n"
                                     "Ns 9\nnewmtl blue\nKa 0 0 1\nusemtl blue\ncube\nnewmtl red"),
                       TEXT("a.mtl", "newmtl blue\nKa 1\n")));
    assert_color(material_of(&scene, 0)->phong.ambient, 1, 0, 0);
    assert_true(material_of(&scene, 0)->phong.exponent == 9);
    assert_color(material_of(&scene, 1)->phong.ambient, 0, 0, 1);

    scene = must_load(*state, UPLOAD(TEXT("a.scn", "model m.obj\nnewmtl b\nKa 0 0 1\n"),
                                     TEXT("m.obj", TWO_TONE_OBJ), TEXT("m.mtl", TWO_TONE_MTL)));
    assert_color(face_material(&scene, 0, 0)->color, 1, 0, 0);
    assert_color(face_material(&scene, 0, 1)->phong.ambient, 0, 0, 1);
}

static void paint_changes_only_the_colour(void **state) {
    Job *job = *state;
    Scene scene =
        scene_of(job, "sun 1 1 1 1 1 1\nnewmtl m\nKa .2\nKd .8\nKs .3\nNs 50\nnewmtl g\n"
                      "Tf 1\ncube\npaint 0 0 1\nusemtl m\ncube\ncolor 1 1 1\npaint 1 .4 0\n"
                      "cube\ncube\npaint 1 .4 0\nusemtl g\ncube\npaint 0 1 0\n"
                      "cube\npaint 1 1 1\ncolor 1 0 0");
    assert_color(material_of(&scene, 0)->color, 0, 0, 1);
    assert_false(material_of(&scene, 0)->phong.reflects);
    const Material *painted = material_of(&scene, 1);
    assert_color(painted->color, 1, 0.4, 0);
    assert_color(painted->phong.ambient, 0.25, 0.1, 0);
    assert_true(!painted->unlit && painted->phong.exponent == 50);
    assert_color(material_of(&scene, 2)->color, 0.8, 0.8, 0.8);
    assert_ptr_equal(material_of(&scene, 3), painted);
    assert_color(material_of(&scene, 4)->phong.transmission, 0, 1, 0);
    assert_true(material_of(&scene, 5)->unlit);
    assert_int_equal(job->warning_count, 0);

    scene_of(job, "newmtl bare\nusemtl bare\ncube\npaint 1 0 0");
    assert_int_equal(job->warning_count, 0);
}

static void a_painted_model_keeps_its_materials_apart(void **state) {
    Scene scene =
        must_load(*state, UPLOAD(TEXT("a.scn", "model m.obj\npaint 0 0 1\nmodel m.obj"),
                                 TEXT("m.obj", TWO_TONE_OBJ), TEXT("m.mtl", TWO_TONE_MTL)));
    assert_int_equal(scene.meshes.count, 1);
    for (size_t face = 0; face < 2; face++) {
        const Material *painted =
            face_material(&scene, 0, face) + scene.shapes.items->material_offset;
        assert_color(painted->color, 0, 0, 1);
        assert_true(painted->phong.exponent == face_material(&scene, 1, face)->phong.exponent);
    }
    assert_color(face_material(&scene, 1, 1)->color, 0, 1, 0);
}

static void lines_under_lights(void **state) {
    Scene scene = scene_of(*state, "light 0 5 0 1 1 1\nradius .5\nspot 0 -2 0 120 .5\nfade 4\n"
                                   "sun 1 1 1 1 1 1\nradius 3\ncube\ncolor 1 1 1");
    const Light *light = scene.lights.items;
    assert_true(light->radius == 0.5 && light->fade == 4 && light[1].radius == 3);
    assert_vector(light->axis, 0, -1, 0);
    assert_near(light->cos_outer, 0.5, 1e-9);
    assert_near(light->cos_inner, sqrt(0.75), 1e-9);
}

static void random_rods_join_their_points(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 300; round++) {
        Vec3 a, b;
        for (int axis = 0; axis < 3; axis++) {
            a.at[axis] = random_between(&seed, -9, 9);
            b.at[axis] = (round % 7 + 1) >> axis & 1 ? random_between(&seed, -9, 9) : a.at[axis];
        }
        double at_a = round % 3, at_b = 1.5;
        char text[256];
        snprintf(text, sizeof text, "cylinder %.17g %.17g %.17g %.17g %.17g %.17g %g %g", a.x, a.y,
                 a.z, b.x, b.y, b.z, at_a, at_b);
        Scene scene = scene_of(*state, text);
        const Shape *rod = scene.shapes.items;
        double z_at_a = at_a < at_b, z_at_b = 1 - z_at_a;
        assert_vector(point_of(&scene, 0, 0, 0, z_at_a), a.x, a.y, a.z);
        assert_vector(point_of(&scene, 0, 0, 0, z_at_b), b.x, b.y, b.z);
        Vec3 spoke = affine_direction(&rod->to_world, vec3(0.6, 0.8, 0));
        assert_near(vec3_dot(spoke, vec3_sub(b, a)), 0, 1e-9);
        assert_near(vec3_length(spoke), fmax(at_a, at_b), 1e-9);
        assert_near(vec3_length(spoke) * rod->taper, fmin(at_a, at_b), 1e-9);
        assert_true(affine_determinant(&rod->to_world) > 0);
    }
}

static void groups_move_and_colour_their_members(void **state) {
    Scene scene =
        scene_of(*state, "newmtl a\nKa 1 0 0\nnewmtl b\nKa 0 1 0\nusemtl a\ngroup\ncube\n"
                         "translate 1 0 0\nusemtl b\ngroup\nsphere 0 1 0 1\nend\nscale 2\n"
                         "end\nrotate 90 0 0 1\ncube\ngroup\ncube\ncolor 1 1 1\nend\n"
                         "paint 0 0 1");
    assert_vector(point_of(&scene, 0, 0, 0, 0), 0, 1, 0);
    assert_vector(point_of(&scene, 1, 0, 0, 1), -2, 0, 2);
    assert_string_equal(material_of(&scene, 0)->name, "a");
    assert_string_equal(material_of(&scene, 1)->name, "b");
    assert_string_equal(material_of(&scene, 2)->name, "a");
    assert_color(material_of(&scene, 3)->color, 0, 0, 1);
    assert_false(material_of(&scene, 3)->unlit);
}

static void uses_share_meshes_and_carry_lights(void **state) {
    Scene scene = must_load(
        *state, UPLOAD(TEXT("a.scn",
                            "newmtl a\nKd 1\nnewmtl b\nKd 1\ndefine idle\nmodel gone.obj\nend\n"
                            "define lamp\nmodel m.stl\ntriangle 0 0 0 1 0 0 0 1 0\n"
                            "light 0 1 0 1 1 1\nradius 1\nspot 0 -1 0 90\nend\nusemtl a\nuse lamp\n"
                            "usemtl b\nuse lamp\nrotate 90 0 0 1\nscale 3"),
                       TEXT("m.stl", TRIANGLE_STL)));
    assert_true(scene.shapes.count == 4 && scene.meshes.count == 1 && scene.triangles.count == 2);
    assert_string_equal(material_of(&scene, 1)->name, "a");
    assert_string_equal(material_of(&scene, 2)->name, "b");
    const Light *moved = &scene.lights.items[1];
    assert_vector(moved->place, -3, 0, 0);
    assert_vector(moved->axis, 1, 0, 0);
    assert_near(moved->radius, 3, 1e-9);
    assert_false(moved->from_model);
}

static void random_nests_equal_their_flat_form(void **state) {
    static const char *const STEPS[] = {"translate 1 -2 3\n", "rotate 40 1 2 3\n", "scale 2 1 .5\n",
                                        "scale -1.5\n"};
    uint64_t seed = 4;
    for (int round = 0; round < 100; round++) {
        char nested[1024] = "define 0\ncone\nend\n", flat[1024], steps[512] = "";
        int depth = 1 + round % 9;
        for (int level = 1; level <= depth; level++) {
            const char *inner = STEPS[random_next(&seed) % 4],
                       *outer = STEPS[random_next(&seed) % 4];
            snprintf(nested + strlen(nested), sizeof nested - strlen(nested),
                     "define %d\ngroup\nuse %d\n%send\n%send\n", level, level - 1, inner, outer);
            snprintf(flat, sizeof flat, "%s%s%s", outer, inner, steps);
            memcpy(steps, flat, strlen(flat) + 1);
        }
        snprintf(nested + strlen(nested), sizeof nested - strlen(nested), "use %d", depth);
        snprintf(flat, sizeof flat, "cone\n%s", steps);
        Scene scene = scene_of(*state, flat);
        Vec3 expected = point_of(&scene, 0, 1, 2, 3);
        scene = scene_of(*state, nested);
        assert_vector(point_of(&scene, 0, 1, 2, 3), expected.x, expected.y, expected.z);
    }
}

#define KIT                                                                                        \
    UPLOAD(TEXT("kit/parts.scn", "include common.scn\nusemtl wood\nmodel m.obj\nuse peg"),         \
           TEXT("a.scn", "include kit/common.scn\ninclude kit/parts.scn\nmodel m.obj\nfit 2\n"     \
                         "group\nuse peg\nend\npaint 1 0 0"),                                      \
           TEXT("kit/common.scn", "newmtl wood\nKa 1\nmap_Ka w.ppm\ndefine peg\ncone\nend"),       \
           TEXT("kit/m.obj", MAPPED_OBJ), TEXT("m.obj", MAPPED_OBJ "f 1 3 2\n"),                   \
           TEXT("kit/w.ppm", RED_PPM), TEXT("w.ppm", RED_PPM))

static void names_resolve_from_the_included_file(void **state) {
    Scene scene = must_load(*state, KIT);
    assert_string_equal(scene.main_file, "a.scn");
    assert_true(scene.shapes.count == 4 && scene.meshes.count == 2);
    assert_int_equal(scene.meshes.items[0].triangle_count, 1);
    assert_string_equal(scene.images.items->name, "kit/w.ppm");
    assert_string_equal(material_of(&scene, 2)->name, "wood");
    sweep_upload(*state, KIT);
}

static void errors_name_the_included_file(void **state) {
    static const struct {
        const char *text, *words;
    } CASES[] = {
        {"\ncubr", "did you mean 'cube'"},  {"\nusemtl gold\ncube", "unknown material"},
        {"\nend", "nothing to end"},        {"\ngroup\ncube", "never ends"},
        {"\ninclude a.scn", "circle"},      {"\ninclude b.inc", "circle"},
        {"newmtl m\nKd -1", "negative"},    {"\ninclude m.obj", "expected 'model'"},
        {"\nmodel gone.obj", "is missing"}, {"\ninclude gone.scn\nuse x\nusemtl y", "is missing"},
    };
    Job *job = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(job, UPLOAD(TEXT("a.scn", "group\ncube\ninclude b.inc\nend"),
                                TEXT("b.inc", CASES[i].text), TEXT("m.obj", TRIANGLE_OBJ)));
        assert_problem(job, strstr(CASES[i].words, "missing") ? FAULT_MISSING_FILE : FAULT_CONTENT,
                       2, CASES[i].words);
        assert_string_equal(job->problem.file, "b.inc");
    }
}

static void fit_stands_a_model_up(void **state) {
    Scene scene = must_load(
        *state, UPLOAD(TEXT("a.scn", "model m.stl\nfit 3\ntranslate 10 0 0"),
                       TEXT("m.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 5 5 5\nvertex "
                                     "9 5 5\nvertex 5 7 11\nendloop\nendfacet\nendsolid\n")));
    Bounds bounds = shape_bounds(&scene, scene.shapes.items);
    assert_vector(bounds.low, 9, 0, -0.5);
    assert_vector(bounds.high, 11, 3, 0.5);
    must_refuse(*state, UPLOAD(TEXT("a.scn", "model m.stl\nfit 1"), TEXT("m.stl", TRIANGLE_STL)));
    assert_problem(*state, FAULT_CONTENT, 2, "is flat");
}

static void mistakes_are_told_at_their_last_line(void **state) {
    static const char *const CASES[][2] = {
        {"paint 1 0 0", "no open shape"},
        {"cube\npaint -1 0 0", "negative"},
        {"cube\nradius 1", "no open light"},
        {"sun 1 1 1 1 1 1\n#\nradius 1", "no open light"},
        {"sun 1 1 1 1 1 1\nradius 90", "below 90"},
        {"sun 1 1 1 1 1 1\nfade 1", "under a 'light'"},
        {"light 1 1 1 1 1 1\nradius -1", "negative"},
        {"light 1 1 1 1 1 1\nfade 0", "above 0"},
        {"light 1 1 1 1 1 1\nspot 0 0 0 30", "axis is zero"},
        {"light 1 1 1 1 1 1\nspot 0 1 0 181", "full angle"},
        {"light 1 1 1 1 1 1\nspot 0 1 0 30 2", "blend"},
        {"cylinder 1 2 3 1 2 3 1", "both ends"},
        {"cylinder 0 0 0 1 2 3 1 -1", "negative"},
        {"cylinder 0 0 0 1 2 3", "too few or too many"},
        {"cube\nfit 1", "for a model"},
        {"model m.obj\nfit 0", "above 0"},
        {"cube\nKd 1", "belongs to no material"},
        {"newmtl m\nmap_Kdd a.png", "did you mean 'map_Kd'"},
        {"newmtl m\nKd 0,5", "decimal comma"},
        {"cube\nnewmtl", "name is missing"},
        {"define # none", "name is missing"},
        {"include", "name is missing"},
        {"define a\nuse a", "its own definition"},
        {"define a\nend\ndefine a", "a.scn:1"},
        {"define chair\nend\nuse chiar", "did you mean 'chair'"},
        {"define a\ncube\nend\nscale 2", "no open shape"},
        {"define a\ncube\nend", "'use NAME'"},
        {"group\ncube\nscale 1e7\nend\nscale 1e7", "too large"},
        {"define a\ncube\ntranslate 1e12 0 0\nend\ndefine b\nuse a\nscale 2\nend\nuse b",
         "too far"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        size_t lines = 1;
        for (const char *at = CASES[i][0]; *at; at++)
            lines += *at == '\n';
        must_refuse(*state, UPLOAD(TEXT("a.scn", CASES[i][0])));
        assert_problem(*state, FAULT_CONTENT, lines, CASES[i][1]);
    }
}

/* Each level uses the one before it `width` times. */
static bool load_tower(Job *job, const char *base, int levels, int width, Scene *scene) {
    Writing text = {0};
    job_restart(job);
    write_text(job, &text, "define 0\n%s\nend\n", base);
    for (int level = 1; level <= levels; level++) {
        write_text(job, &text, "define %d\n", level);
        for (int i = 0; i < width; i++)
            write_text(job, &text, "use %d\n", level - 1);
        write_text(job, &text, "end\n");
    }
    write_text(job, &text, "cube\nuse %d\n", levels);
    SourceFile file = {"a.scn", ROLE_FILE, written(&text)};
    return try_load(job, UPLOAD(file), (Options){0}, scene);
}

static void definitions_do_not_blow_up(void **state) {
    Job *job = *state;
    Scene scene;
    assert_true(load_tower(job, "cube", 3, 10, &scene) && scene.shapes.count == 1001);
    assert_true(load_tower(job, "sphere 0 0 0 0", 100, 10, &scene) && scene.shapes.count == 1);
    assert_false(load_tower(job, "cube", 40, 10, &scene));
    assert_limit(job, LIMIT_PRIMITIVES, 3 + 7 * 12 + 4);
    assert_true(job->bytes_held < 1 << 20);
    assert_false(load_tower(job, "sun 1 1 1 1 1 1", 40, 10, &scene));
    assert_limit(job, LIMIT_LIGHTS, 3 + 2 * 12 + 4);
    assert_true(load_tower(job, "cube", 63, 1, &scene));
    assert_false(load_tower(job, "cube", 64, 1, &scene));
    assert_problem(job, FAULT_LIMIT, 3 + 64 * 3, "64 deep");
}

static bool load_chain(Job *job, size_t count, int width) {
    static char names[20][8], texts[20][128];
    SourceFile files[20];
    for (size_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "%zu.scn", i);
        char *end = stpcpy(texts[i], i ? "" : "cube\n");
        for (int copy = 0; copy < width && i + 1 < count; copy++)
            end += sprintf(end, "include %zu.scn\n", i + 1);
        files[i] = TEXT(names[i], texts[i]);
    }
    Scene scene;
    job_restart(job);
    return try_load(job, &(FileSource){.files = files, .count = count}, (Options){0}, &scene);
}

static void includes_do_not_blow_up(void **state) {
    Job *job = *state;
    assert_true(load_chain(job, 17, 1));
    assert_false(load_chain(job, 18, 1));
    assert_problem(job, FAULT_LIMIT, 1, "16 deep");
    assert_false(load_chain(job, 17, 8));
    assert_true(job->problem.fault == FAULT_LIMIT && strstr(job->problem.detail, "included again"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(a_scene_holds_materials),
        JOB_TEST(paint_changes_only_the_colour),
        JOB_TEST(a_painted_model_keeps_its_materials_apart),
        JOB_TEST(lines_under_lights),
        JOB_TEST(random_rods_join_their_points),
        JOB_TEST(groups_move_and_colour_their_members),
        JOB_TEST(uses_share_meshes_and_carry_lights),
        JOB_TEST(random_nests_equal_their_flat_form),
        JOB_TEST(names_resolve_from_the_included_file),
        JOB_TEST(errors_name_the_included_file),
        JOB_TEST(fit_stands_a_model_up),
        JOB_TEST(mistakes_are_told_at_their_last_line),
        JOB_TEST(definitions_do_not_blow_up),
        JOB_TEST(includes_do_not_blow_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
