#include "uploads.h"

#include <stdio.h>

#define IMAGES                                                                                     \
    TEXT("red.ppm", RED_PPM), TEXT("grey.pgm", "P2 1 1 255 99\n"),                                 \
        TEXT("blue.ppm", "P3 1 1 255 128 128 255\n"), TEXT("my - map #2.ppm", RED_PPM),            \
        ((SourceFile){"clear.png", ROLE_FILE, plain_png(200, 100)})

/* A library whose one material, `m`, has these lines from line 2 on. */
static SourceFile library(const char *lines) {
    static char text[512];
    snprintf(text, sizeof text, "newmtl m\n%s\n", lines);
    return TEXT("a.mtl", text);
}

#define LITERAL(scene, lines)                                                                      \
    UPLOAD(TEXT("a.scn", "mtllib a.mtl\nusemtl m\n" scene), library(lines), IMAGES)
#define EXPORTED(lines)                                                                            \
    UPLOAD(TEXT("a.obj", "mtllib a.mtl\nusemtl m\n" MAPPED_OBJ), library(lines), IMAGES)

/* In the classic look; test_physical_mtl.c has the studio. */
static Material first_material(Job *job, const FileSource *source) {
    Scene scene = must_load_with(job, source, (Options){.look = LOOK_CLASSIC});
    return *material_of(&scene, 0);
}

static Material literal(Job *job, const char *lines) {
    return first_material(job, LITERAL("ambient 1 1 1\nsphere", lines));
}

static Material exported(Job *job, const char *lines) {
    return first_material(job, EXPORTED(lines));
}

static void literal_lines_mean_what_they_say(void **state) {
    Material m = literal(*state, "KA 1\nKd .1 .2 .3\nKs .5\nKe 2 0 0\nTf 1 1 1\nNs 9\nNi 1.5");
    assert_string_equal(m.name, "m");
    assert_color(m.phong.ambient, 1, 1, 1);
    assert_color(m.color, 0.1, 0.2, 0.3);
    assert_color(m.emission, 2, 0, 0);
    assert_color(m.phong.transmission, 1, 1, 1);
    assert_true(m.phong.exponent == 9 && m.ior == 1.5 && m.phong.highlight && m.phong.reflects &&
                !m.phong.ambient_is_color);

    m = literal(*state, "Ni -1\nNs 1\nmap_Ns red.ppm\nd .25");
    assert_color(m.color, 0, 0, 0);
    assert_true(m.ior == 1 && m.phong.exponent == 1000 && m.opacity == 0.25);
    assert_false(literal(*state, "Kd 1\nmap_Kd clear.png").textured >> TEXTURE_OPACITY & 1);
    assert_true(literal(*state, "Ka 1\nillum 2").phong.ambient_is_color);
}

static void bump_by_each_rule(void **state) {
    assert_int_equal(literal(*state, "bump red.ppm").bump_kind, BUMP_OBJECT_NORMALS);
    assert_int_equal(literal(*state, "bump grey.pgm").bump_kind, BUMP_HEIGHTS);
    assert_int_equal(literal(*state, "norm red.ppm\nbump grey.pgm").bump_kind,
                     BUMP_TANGENT_NORMALS);
    assert_int_equal(exported(*state, "map_Bump blue.ppm").bump_kind, BUMP_TANGENT_NORMALS);
    assert_int_equal(exported(*state, "bump red.ppm").bump_kind, BUMP_HEIGHTS);
}

static void literal_surprises_name_their_fix(void **state) {
    literal(*state, "Ka 1\nmap_Kd red.ppm");
    assert_warning(*state, 3, "add 'Kd 1'");
    literal(*state, "map_Ns red.ppm");
    assert_warning(*state, 2, "add 'Ns 1'");
    must_load(*state, LITERAL("sphere", "Kd 1"));
    assert_warning(*state, 1, "add a 'light'");
    must_load(*state, LITERAL("sun 1 1 1 1 1 1\nsphere", "Ks 1"));
    assert_warning(*state, 1, "'Ns 50'");
    literal(*state, "bump blue.ppm");
    assert_warning(*state, 2, "write 'norm'");
    literal(*state, "Kd 255 128 0");
    assert_warning(*state, 1, "divide 0 to 255");
    literal(*state, "decal red.ppm");
    assert_warning(*state, 2, "decal of 'm' has no effect");
    must_load(*state, LITERAL("light 0 5 5 1 1 1\nsphere", "Ka 1"));
    assert_warning(*state, 1, "has Ka but no Kd");
    must_load(*state, LITERAL("light 0 5 5 .1 .1 .1 1 1 1 1 1 1\nsphere", "Ka 1\ndecal red.ppm"));
    assert_int_equal(((Job *)*state)->warning_count, 0);
    must_load(*state, LITERAL("square", "Ka 1\nKs 1\nbump blue.ppm"));
    assert_int_equal(((Job *)*state)->warning_count, 0);
}

static void the_literal_rules_refuse_what_exporters_get_away_with(void **state) {
    static const char *const CASES[][2] = {{"Kdd 1", "did you mean 'Kd'?"},
                                           {"Kd -1 0 0", "negative"},
                                           {"Ns -1.96", "negative"},
                                           {"Kd 1 1 1 1", "too many"},
                                           {"d 2", "0 to 1"},
                                           {"Kd 0,5 0,5 0,5", "decimal comma"},
                                           {"map_Kd", "file name is missing"},
                                           {"map_Kd .", "file name is missing"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state, LITERAL("sphere", CASES[i][0]));
        assert_problem(*state, FAULT_CONTENT, 2, CASES[i][1]);
        assert_string_equal(((Job *)*state)->problem.file, "a.mtl");
        exported(*state, CASES[i][0]);
    }
    literal(*state, "Kdd 1\nKdd 2\nillum 2");
    assert_warning(*state, 2, "'Kdd' is skipped");
    literal(*state, "Pr .5\npr .4");
    assert_warning(*state, 2, "skips Pr, Pm");
    exported(*state, "Kd spectral a.rfl");
    assert_warning(*state, 2, "r g b");
}

static void bad_numbers_are_errors_under_both(void **state) {
    static const char *const CASES[][2] = {{"Kd 1,0,0", "comma"},
                                           {"Kd 1 1", "too few"},
                                           {"Ns", "too few"},
                                           {"Ns 1e30", "too large"},
                                           {"map_Kd -s red.ppm", "'-s u [v [w]]'"},
                                           {"map_Kd -clamp red.ppm", "-clamp on"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state, EXPORTED(CASES[i][0]));
        assert_problem(*state, FAULT_CONTENT, 2, CASES[i][1]);
    }
    must_refuse(*state, UPLOAD(TEXT("a.scn", "mtllib a.mtl\ncube"), TEXT("a.mtl", "Kd 1")));
    assert_problem(*state, FAULT_CONTENT, 1, "newmtl");
}

static void exporters_factors(void **state) {
    Material m = exported(*state, "Ka 1 1 1\nKd .1 .2 .3\nmap_Ka red.ppm");
    assert_true(m.phong.ambient_is_color && !material_texture(&m, TEXTURE_AMBIENT));
    assert_int_equal(m.vertex_colors, VERTEX_COLORS_MULTIPLY);
    static const struct {
        const char *lines;
        float red;
    } CASES[] = {{"", 0.8F},
                 {"Kd 0", 0},
                 {"Kd 0,25 0,5 1", 0.25F},
                 {"Kd 255 128 0", 1},
                 {"Kd .64", 0.64F},
                 {"map_Kd red.ppm", 1},
                 {"Kd 0\nmap_Kd red.ppm", 1},
                 {"Kd .5\nmap_Kd red.ppm", 1},
                 {"Kd .4\nmap_Kd red.ppm", 0.4F},
                 {"Kd .8 .7 .6\nmap_Kd red.ppm", 0.8F}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_near(exported(*state, CASES[i].lines).color.r, CASES[i].red, 0);
    m = exported(*state, "map_Ks red.ppm\nmap_Ke red.ppm\nNs 40\nmap_Ns red.ppm");
    assert_true(m.specular_color.g == 1 && m.emission.g == 1 && m.phong.exponent == 40 &&
                material_texture(&m, TEXTURE_EXPONENT));
}

static void exporters_illum(void **state) {
    static const char TRAITS[][4] = {"", "", "h", "hr", "h", "hr", "hrt", "hrt", "hr", "h", "h"};
    for (size_t illum = 0; illum < COUNT_OF(TRAITS); illum++) {
        char lines[64];
        snprintf(lines, sizeof lines, "Ks .5\nNs 20\nTf 1 1 1\nNi 1.5\nillum %zu", illum);
        Material m = exported(*state, lines);
        assert_int_equal(m.phong.highlight, strchr(TRAITS[illum], 'h') != NULL);
        assert_int_equal(m.phong.reflects, strchr(TRAITS[illum], 'r') != NULL);
        assert_int_equal(!color_is_black(m.phong.transmission), strchr(TRAITS[illum], 't') != NULL);
    }
    Material m = exported(*state, "Ks 1\nNs 9\nTf 1");
    assert_true(m.phong.highlight && !m.phong.reflects && color_is_black(m.phong.transmission));
    assert_false(exported(*state, "Ks 1\nNs 0").phong.highlight ||
                 exported(*state, "Ks 1").phong.highlight);
}

static void see_through_and_cut_outs(void **state) {
    assert_true(exported(*state, "Tr .25").opacity == 0.75);
    assert_true(exported(*state, "d -halo .5\nTr .25").opacity == 0.5);
    assert_true(exported(*state, "Tr 1").opacity == 1);
    assert_true(exported(*state, "d 0").opacity == 0);
    Material m = exported(*state, "d 0\nmap_d grey.pgm\nmap_Kd clear.png");
    assert_true(m.opacity == 1 &&
                m.textures[TEXTURE_OPACITY].image != m.textures[TEXTURE_COLOR].image);
    m = exported(*state, "d .5\nmap_Kd -s 2 2 clear.png");
    assert_true(material_texture(&m, TEXTURE_OPACITY) &&
                m.textures[TEXTURE_OPACITY].transform[1][1] == 2);
    assert_false(exported(*state, "map_Kd red.ppm\nmap_d red.ppm").textured >> TEXTURE_OPACITY & 1);
}

static bool cuts(Job *job, const char *lines, const uint8_t alphas[4]) {
    SourceFile model = TEXT("a.obj", "mtllib a.mtl\nusemtl m\n" MAPPED_OBJ);
    SourceFile image = {"a.png", ROLE_FILE, png_with_alphas(200, alphas)};
    return first_material(job, UPLOAD(model, library(lines), image)).alpha_mode != ALPHA_OPAQUE;
}

static void alpha_cuts_only_where_it_is_opacity(void **state) {
    static const uint8_t LEAF[] = {0, 255, 255, 255}, GLOSS[] = {40, 90, 160, 255};
    assert_true(cuts(*state, "map_Kd a.png", LEAF));
    assert_true(cuts(*state, "Tr 1\nmap_Kd a.png", LEAF));
    assert_false(cuts(*state, "map_Kd a.png", GLOSS));
    assert_false(cuts(*state, "d 1\nmap_Kd a.png", LEAF));
    assert_true(cuts(*state, "d 1\nmap_Kd a.png\nmap_d a.png", GLOSS));
}

static void decal_is_a_colour_map(void **state) {
    Material m = literal(*state, "Ka 1\nKd 1\ndecal red.ppm");
    assert_true(material_texture(&m, TEXTURE_AMBIENT) && material_texture(&m, TEXTURE_COLOR));
    m = literal(*state, "Kd 1\nmap_Kd -s 3 3 red.ppm\ndecal blue.ppm");
    assert_true(material_texture(&m, TEXTURE_COLOR)->transform[0][0] == 3);
}

static void illum_4_is_glass_only_for_a_scene(void **state) {
    Material m = literal(*state, "illum 4\nTf 1\nNi 1.5");
    assert_true(material_transmits(&m) && m.ior == 1.5 && color_is_black(m.color));
    m = literal(*state, "illum 4\nTf 1\nNi 1");
    assert_false(material_transmits(&m));
    m = exported(*state, "illum 4\nTf 1\nNi 1.5");
    assert_false(material_transmits(&m));
}

static void a_moved_map_tiles_on_any_shape(void **state) {
    static const struct {
        const char *lines;
        Wrap wrap;
    } CASES[] = {{"map_Ka red.ppm", WRAP_BY_SHAPE},
                 {"map_Ka -s 1 1 1 -o 0 0 0 red.ppm", WRAP_BY_SHAPE},
                 {"map_Ka -s 4 4 red.ppm", WRAP_REPEAT},
                 {"map_Ka red.ppm -o 0 .5", WRAP_REPEAT},
                 {"map_Ka -clamp off red.ppm", WRAP_REPEAT},
                 {"map_Ka -clamp on -s 4 4 red.ppm", WRAP_CLAMP}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Texture *map = &literal(*state, CASES[i].lines).textures[TEXTURE_AMBIENT];
        assert_true(map->wrap[0] == CASES[i].wrap && map->wrap[1] == CASES[i].wrap);
    }
}

static bool is_hard(Job *job, const FileSource *source, Filter filter) {
    Scene scene = must_load_with(job, source, (Options){.filter = filter});
    return material_texture(material_of(&scene, 0), TEXTURE_COLOR)->nearest;
}

static void an_exporters_small_map_has_hard_texels(void **state) {
    char wide[100] = "P5 65 1 255\n";
    memset(wide + strlen(wide), 'x', 65);
    assert_true(is_hard(*state, EXPORTED("map_Kd red.ppm"), FILTER_AUTO));
    assert_false(is_hard(*state, EXPORTED("map_Kd red.ppm"), FILTER_BILINEAR));
    assert_false(is_hard(*state, LITERAL("cube", "map_Kd red.ppm"), FILTER_AUTO));
    assert_true(is_hard(*state, LITERAL("cube", "map_Kd red.ppm"), FILTER_NEAREST));
    assert_false(
        is_hard(*state, UPLOAD(TEXT("a.obj", MAPPED_OBJ), TEXT("a.pgm", wide)), FILTER_AUTO));
}

static void a_map_that_cannot_show_is_not_missed(void **state) {
    exported(*state, "map_Ka gone.png\nKs 0\nmap_Ks gone.png");
    assert_int_equal(((Job *)*state)->warning_count, 0);
}

static void an_empty_or_unmapped_picture_has_its_reason(void **state) {
    exported(*state, "d 0");
    assert_warning(*state, 1, "every material has an opacity of 0");
    must_load(*state, LITERAL("cube\ncube\ncolor 1 0 0", "Ka 1\nd 0"));
    assert_int_equal(((Job *)*state)->warning_count, 0);

    static const char *const MODELS[] = {"usemtl m\n" TRIANGLE_OBJ "usemtl n\nf 1 2 3\n",
                                         TRIANGLE_STL};
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        must_load(*state,
                  UPLOAD(TEXT("a.scn", "usemtl m\nmodel x\nmodel x"), TEXT("x", MODELS[i]), IMAGES,
                         library("illum 1\nmap_Kd red.ppm\nnewmtl n\nillum 1\nmap_Kd red.ppm")));
        assert_warning(*state, 0, "no map coordinates, so 'red.ppm'");
    }
}

static void map_options_before_or_after_any_name(void **state) {
    static const char *const LINES[] = {
        "bump -s 2 3 1 -o .5 -bm 4 -clamp on red.ppm",
        "bump red.ppm -s 2 3 -o .5 0 0 -bm 4 -clamp on # done",
        "bump -mm 0 1 -blendu off -s 2 3 my - map #2.ppm -imfchan l -bm 4 -o .5 -clamp ON",
        "bump -novel 1 2 -type sphere -bm 4 -o .5 -s 2 3 -clamp on \"C:\\maps\\RED.ppm\" #note",
    };
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        Material m = exported(*state, LINES[i]);
        const Texture *map = material_texture(&m, TEXTURE_BUMP);
        assert_true(map && map->wrap[0] == WRAP_CLAMP && map->wrap[1] == WRAP_CLAMP &&
                    m.bump_strength == 4);
        assert_true(map && map->transform[0][0] == 2 && map->transform[1][1] == 3);
        assert_true(map && map->transform[0][2] == 0.5 && map->transform[1][2] == 0);
    }
}

static void only_what_is_drawn_is_read_and_each_file_once(void **state) {
    Scene scene = must_load(*state, EXPORTED("map_Kd red.ppm\nmap_Ks RED.ppm\nnewmtl idle\n"
                                             "map_Kd gone.ppm\nbump blue.ppm"));
    assert_true(scene.materials.count == 1 && scene.images.count == 1);
    scene = must_load(*state, UPLOAD(TEXT("a.scn", "model a.obj\ncolor 1 0 0"),
                                     TEXT("a.obj", "mtllib a.mtl\nusemtl m\n" MAPPED_OBJ),
                                     library("map_Kd gone.ppm")));
    assert_true(scene.materials.count == 1 && face_material(&scene, 0, 0)->unlit);
}

static void the_first_definition_wins(void **state) {
    Scene scene = must_load(
        *state, UPLOAD(TEXT("a.scn", "usemtl Material #25\ncube\nusemtl #1\ncube\n"
                                     "mtllib x/b.mtl y/my a.mtl"),
                       TEXT("y/my a.mtl", "newmtl Material #25\nKa .1\nnewmtl #1 # one\nKa .2"),
                       TEXT("x/b.mtl", "newmtl Material #25\nKa .3\nnewmtl Material #25\nKa .4")));
    assert_true(material_of(&scene, 0)->phong.ambient.r == 0.3F &&
                material_of(&scene, 1)->phong.ambient.r == 0.2F);
    must_refuse(*state, UPLOAD(TEXT("a.scn", "mtllib one two\nusemtl Gold\ncube"), TEXT("one", ""),
                               TEXT("two", "newmtl gold")));
    assert_problem(*state, FAULT_CONTENT, 2, "did you mean 'gold'?");
}

static void each_model_keeps_its_own_materials(void **state) {
    Scene scene = must_load(
        *state, UPLOAD(TEXT("s.scn", "model a/m.obj\nmodel b/m.obj\nmtllib b/m.mtl\nmodel c.obj"),
                       TEXT("a/m.obj", "mtllib m.mtl\nusemtl m\n" TRIANGLE_OBJ),
                       TEXT("b/m.obj", "mtllib m.mtl\nusemtl m\n" TRIANGLE_OBJ),
                       TEXT("c.obj", "mtllib a/m.mtl\nusemtl m\n" TRIANGLE_OBJ),
                       TEXT("a/m.mtl", "newmtl m\nKd .1"), TEXT("b/m.mtl", "newmtl m\nKd .2")));
    const Material *a = face_material(&scene, 0, 0), *b = face_material(&scene, 1, 0);
    assert_true(a->color.r == 0.1F && a->phong.ambient_is_color && b->color.r == 0.2F &&
                !b->phong.ambient_is_color);
    assert_ptr_equal(face_material(&scene, 2, 0), b); /* the scene named that library first */
}

static bool is_clay(const Material *material) {
    return !material->name && material->color.r == 0.52F &&
           !material_texture(material, TEXTURE_COLOR);
}

static void faces_without_a_material(void **state) {
    SourceFile mixed = TEXT("a.obj", "mtllib a.mtl\n" TRIANGLE_OBJ "usemtl m\nf 1 2 3\n"
                                     "usemtl typo\nf 1 2 3\n");
    Scene scene = must_load(*state, UPLOAD(TEXT("a.scn", "model a.obj\nusemtl n\nmodel a.obj"),
                                           mixed, library("newmtl n")));
    assert_string_equal(face_material(&scene, 1, 0)->name, "n");
    assert_string_equal(face_material(&scene, 1, 1)->name, "m");
    assert_true(is_clay(face_material(&scene, 1, 2)));
    assert_warning(*state, 8, "'typo'");

    SourceFile plain = TEXT("a.obj", TRIANGLE_OBJ);
    assert_false(
        first_material(*state, UPLOAD(TEXT("a.scn", "model a.obj"), plain)).phong.ambient_is_color);
    scene = must_load(*state, UPLOAD(TEXT("a.scn", "studio\ncube")));
    assert_true(is_clay(material_of(&scene, 0)));
    scene = must_load_with(*state, UPLOAD(plain), (Options){.color = {true, {255, 128, 0}}});
    assert_near(material_of(&scene, 0)->color.g, 0.2159, 1e-4);
    assert_string_equal(first_material(*state, UPLOAD(plain, library(""))).name, "m");
    assert_null(first_material(*state, UPLOAD(plain, library("newmtl n"))).name);

    scene = must_load(*state, UPLOAD(TEXT("a.obj", "usemtl x\n" TRIANGLE_OBJ)));
    assert_true(is_clay(face_material(&scene, 0, 0)) && ((Job *)*state)->warning_count == 0);
    scene = must_load(*state, UPLOAD(mixed));
    assert_true(is_clay(face_material(&scene, 0, 1)));
    assert_warning(*state, 1, "'a.mtl' is missing");
}

static void a_lone_image_dresses_a_lone_model(void **state) {
    SourceFile model = TEXT("a.obj", MAPPED_OBJ), image = TEXT("skin.ppm", RED_PPM);
    Material m = first_material(*state, UPLOAD(model, image));
    assert_true(material_texture(&m, TEXTURE_COLOR) && m.color.g == 1);
    assert_true(
        first_material(*state, UPLOAD(model, TEXT("skin", RED_PPM))).textured >> TEXTURE_COLOR & 1);
    m = first_material(*state, UPLOAD(model, image, TEXT("b.ppm", RED_PPM)));
    assert_true(is_clay(&m));
    m = first_material(*state, UPLOAD(TEXT("a.obj", TRIANGLE_OBJ), image));
    assert_true(is_clay(&m));
}

static void a_spare_library_stands_in(void **state) {
    SourceFile model = TEXT("b.obj", "mtllib old.mtl\nusemtl m\n" TRIANGLE_OBJ);
    SourceFile scene = FIELD(ROLE_SCENE, "mtllib old.mtl\nusemtl m\ncube");
    assert_true(first_material(*state, UPLOAD(model, library("Ka 1"))).phong.ambient_is_color);
    assert_warning(*state, 1, "'a.mtl' stands in");
    assert_false(first_material(*state, UPLOAD(scene, FIELD(ROLE_MTL, "newmtl m\nKa 1")))
                     .phong.ambient_is_color);
    assert_int_equal(((Job *)*state)->warning_count, 0);
    assert_false(first_material(*state, UPLOAD(TEXT("s.scn", "usemtl m\ncube"), library("Ka 1")))
                     .phong.ambient_is_color);

    must_refuse(*state, UPLOAD(FIELD(ROLE_SCENE, "cube"), FIELD(ROLE_MTL, "newmtl m\nKq 1")));
    assert_problem(*state, FAULT_CONTENT, 2, "unknown keyword");

    Options options = {.main = "b.obj", .look = LOOK_CLASSIC};
    SourceFile rival = TEXT("a.obj", TRIANGLE_OBJ);
    Scene loaded = must_load_with(*state, UPLOAD(model, rival, library("")), options);
    assert_true(is_clay(material_of(&loaded, 0)));
    loaded = must_load_with(
        *state, UPLOAD(model, rival, library(""), TEXT("B.obj.mtl", "newmtl m\nKd .1")), options);
    assert_true(material_of(&loaded, 0)->color.r == 0.1F);
    assert_null(first_material(*state, UPLOAD(model, TEXT("far/a.mtl", "newmtl m"))).name);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(literal_lines_mean_what_they_say),
        JOB_TEST(bump_by_each_rule),
        JOB_TEST(literal_surprises_name_their_fix),
        JOB_TEST(the_literal_rules_refuse_what_exporters_get_away_with),
        JOB_TEST(bad_numbers_are_errors_under_both),
        JOB_TEST(exporters_factors),
        JOB_TEST(exporters_illum),
        JOB_TEST(see_through_and_cut_outs),
        JOB_TEST(alpha_cuts_only_where_it_is_opacity),
        JOB_TEST(decal_is_a_colour_map),
        JOB_TEST(illum_4_is_glass_only_for_a_scene),
        JOB_TEST(a_moved_map_tiles_on_any_shape),
        JOB_TEST(an_exporters_small_map_has_hard_texels),
        JOB_TEST(a_map_that_cannot_show_is_not_missed),
        JOB_TEST(an_empty_or_unmapped_picture_has_its_reason),
        JOB_TEST(map_options_before_or_after_any_name),
        JOB_TEST(only_what_is_drawn_is_read_and_each_file_once),
        JOB_TEST(the_first_definition_wins),
        JOB_TEST(each_model_keeps_its_own_materials),
        JOB_TEST(faces_without_a_material),
        JOB_TEST(a_lone_image_dresses_a_lone_model),
        JOB_TEST(a_spare_library_stands_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
