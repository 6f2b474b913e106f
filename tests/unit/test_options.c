#include "unit.h"

#include <math.h>
#include <stdio.h>

#include "scene/options.h"

static Options with(Job *job, const char *name, const char *value) {
    Options options = {0};
    assert_true(options_set(job, &options, text_bytes(name), text_bytes(value)));
    return options;
}

static void assert_refused(Job *job, const char *name, const char *value, const char *words) {
    Options options = {0}, untouched = {0};
    assert_false(options_set(job, &options, text_bytes(name), text_bytes(value)));
    assert_problem(job, FAULT_OPTION, 0, words);
    assert_memory_equal(&options, &untouched, sizeof options);
    job_restart(job);
}

static void each_option_sets_its_field(void **state) {
    Job *job = *state;
    assert_int_equal(with(job, "width", "640").width, 640);
    assert_int_equal(with(job, "height", "480").height, 480);
    assert_int_equal(with(job, "size", "1").size, 1);
    assert_int_equal(with(job, "samples", "256").samples, 256);
    assert_int_equal(with(job, "depth", "32").depth, 32);
    assert_int_equal(with(job, "filter", "bicubic").filter, FILTER_BICUBIC);
    assert_int_equal(with(job, "background", "transparent").background.kind,
                     BACKGROUND_TRANSPARENT);
    assert_memory_equal(with(job, "color", "#10a0Ff").color.rgb, "\x10\xa0\xff", 3);
    assert_int_equal(with(job, "colors", "linear").colors, COLORS_LINEAR);
    assert_string_equal(with(job, "environment", "sky.hdr").environment, "sky.hdr");
    assert_int_equal(with(job, "look", "classic").look, LOOK_CLASSIC);
    assert_true(with(job, "azimuth", "0").azimuth.given);
    assert_near(with(job, "elevation", "-12.5").elevation.value, -12.5, 0);
    assert_near(with(job, "zoom", ".5").zoom.value, 0.5, 0);
    assert_int_equal(with(job, "up", "z").up, UP_Z);
    assert_int_equal(with(job, "projection", "orthographic").projection, PROJECTION_ORTHOGRAPHIC);
    assert_int_equal(with(job, "shadow", "false").shadow, SWITCH_OFF);
    assert_int_equal(with(job, "compression", "small").compression, COMPRESSION_SMALL);
    assert_string_equal(with(job, "main", "my models/a.obj").main, "my models/a.obj");
    assert_int_equal(with(job, "missing", "skip").missing, MISSING_SKIP);
    assert_int_equal(with(job, "strict", "true").strict, SWITCH_ON);
}

static void values_are_taken_as_clients_write_them(void **state) {
    Job *job = *state;
    assert_int_equal(with(job, "width", " 256\r\n").width, 256);
    assert_int_equal(with(job, "width", "256.0").width, 256);
    assert_int_equal(with(job, "width", "").width, 0);
    assert_int_equal(with(job, "width", "4294967297").width, UINT32_MAX);
    assert_int_equal(with(job, "up", "Z").up, UP_Z);
    assert_int_equal(with(job, "strict", "True").strict, SWITCH_ON);
    assert_int_equal(with(job, "strict", "on").strict, SWITCH_ON);
    assert_int_equal(with(job, "strict", "0").strict, SWITCH_OFF);
    assert_memory_equal(with(job, "background", "#10a0Ff").background.rgb, "\x10\xa0\xff", 3);
    assert_int_equal(with(job, "background", "000000").background.kind, BACKGROUND_COLOR);
}

static void bad_values_say_what_is_allowed(void **state) {
    Job *job = *state;
    static const char *const NO_WIDTHS[] = {"0", "-1", "1.5", "12px", "0x10", "inf", "1 2", "."};
    for (size_t i = 0; i < COUNT_OF(NO_WIDTHS); i++)
        assert_refused(job, "width", NO_WIDTHS[i], "a whole number from 1 up");
    assert_refused(job, "samples", "4097", "from 1 to 4096, not \"4097\"");
    assert_refused(job, "azimuth", "nan", "a number");
    assert_refused(job, "azimuth", "1e999", "a number");
    assert_refused(job, "zoom", "0,5", "from 0.01 to 100");
    assert_refused(job, "elevation", "91", "from -90 to 90");
    assert_refused(job, "up", "w", "auto, x, y, z, -x, -y or -z");
    assert_refused(job, "look", "auto", "be classic, studio or photo");
    assert_refused(job, "shadow", "maybe", "false or true");
    assert_refused(job, "background", "#fff", "rrggbb");
    assert_refused(job, "background", "-12345", "rrggbb");

    char long_name[MAX_NAME_BYTES + 2] = "";
    memset(long_name, 'a', MAX_NAME_BYTES + 1);
    assert_refused(job, "main", long_name, "1024 bytes");
    assert_refused(job, long_name, "1", "unknown option");
    assert_false(options_set(job, &(Options){0}, text_bytes("width"), (Bytes){"1\0002", 3}));
}

static void unknown_names_get_a_suggestion_and_the_list(void **state) {
    Job *job = *state;
    assert_refused(job, "widht", "1", "did you mean \"width\"");
    assert_refused(job, "Samples", "1", "did you mean \"samples\"");
    assert_refused(job, "glamour", "", "\"glamour\"; the options are width, height, size");
    assert_refused(job, "", "1", "missing, strict");
}

static void the_table_states_the_true_ranges(void **state) {
    for (const OptionInfo *option = OPTION_TABLE; option < OPTION_TABLE + OPTION_COUNT; option++) {
        assert_ptr_equal(option_find(text_bytes(option->name)), option);
        if (option->kind > OPTION_NUMBER || !isfinite(option->high))
            continue;
        char text[32];
        snprintf(text, sizeof text, "%g", option->low);
        with(*state, option->name, text);
        snprintf(text, sizeof text, "%g", option->high + 1);
        assert_refused(*state, option->name, text, option_values(option).text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(each_option_sets_its_field),
        JOB_TEST(values_are_taken_as_clients_write_them),
        JOB_TEST(bad_values_say_what_is_allowed),
        JOB_TEST(unknown_names_get_a_suggestion_and_the_list),
        JOB_TEST(the_table_states_the_true_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
