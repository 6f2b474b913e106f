#include "unit.h"

#include "libraries/assimp.h"
#include "libraries/draco.h"
#include "libraries/expat.h"
#include "libraries/meshopt.h"
#include "libraries/stb.h"
#include "libraries/tiff.h"
#include "libraries/tinyexr.h"
#include "libraries/webp.h"

static void every_library_loads_once(void **state) {
    Job *job = *state;
    assert_true(assimp_library(job) && draco_library(job) && expat_library(job) &&
                meshopt_library(job) && stb_library(job) && tiff_library(job) &&
                tinyexr_library(job) && webp_library(job));
    assert_ptr_equal(tiff_library(job), tiff_library(job));
}

static void a_table_holds_its_own_librarys_functions(void **state) {
    size_t vertices, triangles;
    assert_null(draco_library(*state)->draco_decode("DRACO", 5, &vertices, &triangles));
    assert_string_equal(expat_library(*state)->XML_ErrorString(XML_ERROR_SYNTAX), "syntax error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(every_library_loads_once),
        JOB_TEST(a_table_holds_its_own_librarys_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
