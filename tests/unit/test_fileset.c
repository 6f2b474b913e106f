#include "uploads.h"

#include <stdio.h>
#include <strings.h>

#include "input/files/path.h"

#define BINARY(name, text) ((SourceFile){name, ROLE_FILE, {text, sizeof(text) - 1}})
#define RAW(content) UPLOAD((SourceFile){"", ROLE_FILE, content})
#define CUBE TEXT("a.scn", "cube")
#define MODEL TEXT("m.obj", TRIANGLE_OBJ)

static void paths_resolve(void **state) {
    static const char *const CASES[][3] = {
        {"", "./a//b/../c", "a/c"},     {"d/m.mtl", ".\\t\\a.png", "d/t/a.png"},
        {"d/m.mtl", "../../a", "../a"}, {"../m.mtl", "../a", "../../a"},
        {"d/m.mtl", "/../x/a", "/x/a"}, {"/d/m.mtl", "../a", "/a"},
    };
    FilePath path;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_true(path_resolve(CASES[i][0], text_bytes(CASES[i][1]), &path));
        assert_string_equal(path.text, CASES[i][2]);
    }
    assert_false(path_resolve("", (Bytes){"a\0b", 3}, &path));
    (void)state;
}

static void random_path(uint64_t *seed, char *path, size_t size) {
    static const char *const PARTS[] = {"a", "A", "b", "ab", "a.b", "-a"};
    *path = '\0';
    for (uint32_t parts = 1 + random_next(seed) % 4; parts--;)
        snprintf(path + strlen(path), size - strlen(path), "%s%s",
                 PARTS[random_next(seed) % COUNT_OF(PARTS)], parts ? "/" : "");
}

static size_t shared_parts(const char *a, const char *b) {
    size_t most = 0;
    for (const char *end = a; *end; end++) {
        size_t size = strlen(end), parts = 1;
        for (const char *c = end; *c; c++)
            parts += *c == '/';
        const char *other = b + strlen(b) - (size <= strlen(b) ? size : 0);
        if ((end == a || end[-1] == '/') && (other == b || other[-1] == '/') &&
            strcasecmp(end, other) == 0 && parts > most)
            most = parts;
    }
    return most;
}

static void the_path_index_agrees_with_a_full_search(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 500; round++) {
        char paths[12][32], wanted[32];
        PathIndex path_index = {0};
        size_t most = 0, count = 0;
        random_path(&seed, wanted, sizeof wanted);
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            random_path(&seed, paths[i], sizeof paths[i]);
            assert_true(path_index_add(*state, &path_index, paths[i]));
            size_t shared = shared_parts(paths[i], wanted);
            count = shared > most ? 1 : count + (shared && shared == most);
            most = shared > most ? shared : most;
        }
        path_index_sort(&path_index);
        Matches matches = path_index_find_ending(&path_index, wanted);
        assert_int_equal(matches.count, count);
        for (size_t i = 0; i < matches.count; i++)
            assert_int_equal(shared_parts(matches.entries[i].path.data, wanted), most);
    }
}

static const FileSource *naming(const char *name) {
    static char text[128];
    static SourceFile files[5];
    static const FileSource source = {files, COUNT_OF(files), NULL};
    static const char *const PATHS[] = {"s/m.obj", "x/y/m.obj", "z/y/M.obj", "x/m.obj"};
    snprintf(text, sizeof text, "model %s", name);
    files[4] = TEXT("s/a.scn", text);
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        files[i] = TEXT(PATHS[i], TRIANGLE_OBJ);
    return &source;
}

static void names_find_their_files(void **state) {
    static const char *const CASES[][2] = {{"m.obj", "s/m.obj"},
                                           {"M.OBJ", "s/m.obj"},
                                           {"..\\x\\m.obj", "x/m.obj"},
                                           {"C:\\home\\Z\\Y\\m.obj", "z/y/M.obj"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        NameList models = {0};
        assert_true(scene_list_parts(*state, naming(CASES[i][0]), &models));
        assert_int_equal(models.count, 1);
        assert_string_equal(models.items[0], CASES[i][1]);
    }
    must_refuse(*state, naming("/y/m.obj"));
    assert_problem(*state, FAULT_AMBIGUOUS, 1, "x/y/m.obj, z/y/M.obj");
}

static void names_match_in_any_case_and_composition(void **state) {
    static const char *const CASES[][2] = {
        {"gr\u00FCn.obj", "gru\u0308n.obj"}, {"GRU\u0308N.obj", "gr\u00FCn.obj"},
        {"C:\\ДЕРЕВО.OBJ", "x/дерево.obj"},  {"C:\\M\xFCller\\a.obj", "a.obj"},
        {"v1.0 #2.obj #new", "v1.0 #2.obj"}, {"gr\xFCn.obj", "grün.obj"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[64];
        snprintf(text, sizeof text, "model %s", CASES[i][0]);
        Scene scene =
            must_load(*state, UPLOAD(TEXT("a.scn", text), TEXT(CASES[i][1], TRIANGLE_OBJ)));
        assert_int_equal(scene.meshes.count, 1);
    }
    must_refuse(*state, UPLOAD(TEXT("a.scn", "model grun.obj"), TEXT("grün.obj", TRIANGLE_OBJ)));
    assert_problem(*state, FAULT_MISSING_FILE, 1, "'grun.obj' is missing;");
    must_refuse(*state, UPLOAD(TEXT("a.scn", "model gr\x9Fn.obj"), TEXT("grün.obj", TRIANGLE_OBJ)));
    assert_problem(*state, FAULT_MISSING_FILE, 1, "isn't UTF-8");
}

/* The zip has the byte 0x81 for ü, as it would have other bytes on a Chinese or Japanese Windows.
 */
static void a_name_in_a_local_code_page_finds_the_same_bytes_in_a_zip(void **state) {
    const FileSource *inside =
        UPLOAD(TEXT("a.scn", "model t\x81r.obj"), TEXT("tür.obj", TRIANGLE_OBJ));
    assert_int_equal(must_load(*state, RAW(packed(PACK_ZIP, inside, "CP437"))).meshes.count, 1);
}

static void the_main_file(void **state) {
    SourceFile field = FIELD(ROLE_SCENE, "sphere");
    assert_string_equal(must_load(*state, UPLOAD(MODEL, CUBE, field)).main_file, "scene");
    assert_string_equal(must_load(*state, UPLOAD(MODEL, CUBE)).main_file, "a.scn");
    assert_string_equal(must_load(*state, UPLOAD(TEXT("notes", "cube"), MODEL)).main_file, "m.obj");
    assert_true(must_load_with(*state, UPLOAD(MODEL, field), (Options){.main = "M.obj"}).studio);
    assert_true(must_load(*state, UPLOAD(FIELD(ROLE_SCENE, TRIANGLE_OBJ))).studio);

    must_refuse(*state, UPLOAD(MODEL, TEXT("b.STL", TRIANGLE_STL)));
    assert_problem(*state, FAULT_AMBIGUOUS, 0, "m.obj, b.STL");
    must_refuse(*state, UPLOAD(TEXT("a.mtl", "newmtl m"), TEXT("a.ppm", RED_PPM)));
    assert_problem(*state, FAULT_AMBIGUOUS, 0, "a.mtl, a.ppm");
    Scene scene;
    job_restart(*state);
    assert_false(try_load(*state, UPLOAD(MODEL), (Options){.main = "n.obj"}, &scene));
    assert_problem(*state, FAULT_AMBIGUOUS, 0, "which are: m.obj");
}

static void content_decides_without_an_extension(void **state) {
    assert_true(must_load(*state, UPLOAD(TEXT("", "mtllib a.mtl\n" TRIANGLE_OBJ))).studio);
    assert_true(must_load(*state, UPLOAD(TEXT("", TRIANGLE_STL))).up == UP_Z);
    assert_false(must_load(*state, UPLOAD(TEXT("", "# mine\n#\n\ncube"))).studio);
    assert_false(must_load(*state, UPLOAD(BINARY("", "\xff\xfe"
                                                     "c\0u\0b\0e\0")))
                     .studio);
    assert_string_equal(
        must_load(*state, UPLOAD(TEXT("README", "Some cubes"), TEXT("a.txt", "cube"))).main_file,
        "a.txt");
    must_refuse(*state, UPLOAD(TEXT("", "imgae 4 4\ncube\n")));
    assert_problem(*state, FAULT_CONTENT, 1, "'image'");
    must_refuse(*state, UPLOAD(TEXT("", "image 4 4sphere 0 0 0 1")));
    assert_true(((Job *)*state)->problem.lacks_line_ends);
    must_refuse(*state, UPLOAD(TEXT("", "# Blenderv 0 0 0v 1 0 0")));
    assert_true(((Job *)*state)->problem.lacks_line_ends);
}

static void other_formats_are_refused_by_name(void **state) {
    static const char *const CASES[][3] = {
        {"", "ISO-10303-21;\nHEADER;", "STEP"},
        {"", "#usda 1.0\n", "USD"},
        {"a.obj", "BLENDER-v304", "Blender"},
        {"a.obj", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"},
        {"a.blend", "\x1f\x8b\x08", "Blender"},
        {"a.usdz", "PK\3\4", "USD"},
        {"a.zip", "Rar!\x1a\x07", "RAR"},
        {"a.7z", "", "7z"},
        {"", "\1\2\3\n", "not a scene"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        must_refuse(*state, UPLOAD(TEXT(CASES[i][0], CASES[i][1])));
        assert_problem(*state, FAULT_UNSUPPORTED, 0, CASES[i][2]);
    }
    must_refuse(*state, UPLOAD(TEXT("a.scn", "model a.stp"), TEXT("a.stp", "")));
    assert_problem(*state, FAULT_UNSUPPORTED, 0, "STEP");
    must_refuse(*state, UPLOAD(BINARY("a.gz", "\x1f\x8b\x08\0\0\0\0\0\0\3\3\0\0\0\0\0\0\0\0\0")));
    assert_problem(*state, FAULT_UNSUPPORTED, 0, "not a scene");
    must_refuse(*state, RAW(packed(PACK_ZIP, UPLOAD(TEXT("scene.usdc", "PXR-USDC")), NULL)));
    assert_problem(*state, FAULT_UNSUPPORTED, 0, "USD");
    must_load(*state,
              UPLOAD(MODEL, TEXT("._m.obj", ""), TEXT("m.fbx", ""), TEXT("m.docx", "PK\3\4")));
}

static void twins_and_long_names(void **state) {
    must_load(*state, UPLOAD(CUBE, TEXT(".\\a.scn", "cube")));
    must_refuse(*state, UPLOAD(CUBE, TEXT("../a.scn", "cone")));
    assert_problem(*state, FAULT_REQUEST, 0, "two different files");
    char name[MAX_NAME_BYTES + 2] = {0};
    must_load(*state, UPLOAD(CUBE, TEXT(memset(name, 'n', MAX_NAME_BYTES), "")));
    must_refuse(*state, UPLOAD(CUBE, TEXT(memset(name, 'n', MAX_NAME_BYTES + 1), "")));
    assert_problem(*state, FAULT_LIMIT, 0, "1024 bytes");
}

static void archives_give_their_plain_files(void **state) {
    const FileSource *inside =
        UPLOAD(TEXT("d/", ""), TEXT("./d/m.obj", "mtllib tür.mtl\n" TRIANGLE_OBJ),
               TEXT("d/tür.mtl", "newmtl m"), TEXT("__MACOSX/d/m.obj", "x"), TEXT("d/._m.obj", "x"),
               TEXT(".git/b.obj", "x"), TEXT("link@", ""), TEXT("../../inner.zip", "PK\3\4"),
               TEXT("empty", ""));
    for (int round = 0; round < 4; round++) {
        Bytes archive = packed(round % 3, inside, round == 3 ? "CP437" : NULL);
        Scene scene;
        NameList unused = {0};
        job_restart(*state);
        assert_true(scene_load(*state, RAW(archive), &(Options){0}, &scene, &unused));
        assert_string_equal(scene.main_file, "d/m.obj");
        assert_int_equal(((Job *)*state)->warning_count, 0);
        assert_int_equal(unused.count, 2);
        assert_string_equal(unused.items[0], "inner.zip");
        must_refuse(*state, RAW(((Bytes){archive.data, round == PACK_TAR ? 1030 : 60})));
        assert_problem(*state, FAULT_CONTENT, 0, "damaged or cut off");
    }
}

static bool loads_under(Job *job, const FileSource *source, size_t max_files, size_t max_unpacked) {
    Scene scene;
    job_restart(job);
    job->limits.max_files = max_files;
    job->limits.max_unpacked = max_unpacked;
    return try_load(job, source, (Options){0}, &scene);
}

static void limits_hold_over_the_whole_request(void **state) {
    static const char ZEROS[100000];
    SourceFile padding = {"zeros", ROLE_FILE, {ZEROS, sizeof ZEROS}};
    SourceFile zip = {"a.zip", ROLE_FILE, packed(PACK_ZIP, UPLOAD(padding), NULL)};
    assert_true(loads_under(*state, UPLOAD(CUBE, zip), 2, sizeof ZEROS));
    assert_false(loads_under(*state, UPLOAD(CUBE, zip), 1, sizeof ZEROS));
    assert_limit(*state, LIMIT_FILES, 0);
    assert_false(loads_under(*state, UPLOAD(CUBE, zip, zip), 9, 2 * sizeof ZEROS - 1));
    assert_limit(*state, LIMIT_UNPACKED, 0);

    padding.name = ".hidden"; /* left out, but a tar.gz can't be read past it without unpacking */
    assert_false(
        loads_under(*state, RAW(packed(PACK_TAR_GZ, UPLOAD(padding, CUBE), NULL)), 9, 9999));
    assert_limit(*state, LIMIT_UNPACKED, 0);
}

static void missing_files_are_listed_together_or_skipped(void **state) {
    Job *job = *state;
    const FileSource *upload = UPLOAD(
        TEXT("a.scn", "model gone.obj\nmtllib a.mtl gone.mtl\nusemtl m\ncube\nusemtl lost\ncube"),
        TEXT("a.mtl", "newmtl m\nillum 2\nmap_Kd gone.png\nmap_d bad.ppm\nmap_Ke gone.png"),
        TEXT("bad.ppm", "P6 1 1 255\n"));
    must_refuse(job, upload);
    assert_string_equal(job->problem.option, "missing");
    assert_int_equal(job->problem.unreadable_count, 1);
    const char *names[MAX_PROBLEM_NAMES];
    static const char *const NAMES[] = {"gone.obj", "gone.mtl", "gone.png", "bad.ppm"};
    assert_int_equal(problem_names(&job->problem, names), COUNT_OF(NAMES));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        assert_string_equal(names[i], NAMES[i]);
        assert_problem(job, FAULT_MISSING_FILE, 1, NAMES[i]);
    }
    Scene scene = must_load_with(job, upload, (Options){.missing = MISSING_SKIP});
    assert_true(scene.shapes.count == 2 && job->warning_count == 4);

    must_load(job, UPLOAD(MODEL, TEXT("m.mtl", "newmtl m\nbump gone.png")));
    assert_warning(job, 2, "'gone.png' is missing");
}

static void a_long_list_keeps_its_advice(void **state) {
    char text[8000] = "";
    for (int i = 0; i < 400; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "model %d.obj\n", i);
    must_refuse(*state, UPLOAD(TEXT("a.scn", text)));
    assert_problem(*state, FAULT_MISSING_FILE, 1, " more; supply them");
    assert_int_equal(((Job *)*state)->problem.name_count, MAX_PROBLEM_NAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(paths_resolve),
        JOB_TEST(the_path_index_agrees_with_a_full_search),
        JOB_TEST(names_find_their_files),
        JOB_TEST(names_match_in_any_case_and_composition),
        JOB_TEST(a_name_in_a_local_code_page_finds_the_same_bytes_in_a_zip),
        JOB_TEST(the_main_file),
        JOB_TEST(content_decides_without_an_extension),
        JOB_TEST(other_formats_are_refused_by_name),
        JOB_TEST(twins_and_long_names),
        JOB_TEST(archives_give_their_plain_files),
        JOB_TEST(limits_hold_over_the_whole_request),
        JOB_TEST(missing_files_are_listed_together_or_skipped),
        JOB_TEST(a_long_list_keeps_its_advice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
