#include <stdio.h>
#include <stdlib.h>

#include "input/text/lexer.h"
#include "input/text/number.h"
#include "input/text/text.h"
#include "meshes.h"

/* Each directive as "line:keyword,word,word;". */
static const char *outline_of(Job *job, Bytes content) {
    Bytes text, word;
    Writing outline = {0};
    assert_true(text_decode(job, "file", content, &text));
    write_text(job, &outline, "%s", "");
    for (Lexer lexer = lexer_start(job, "file", text); lexer_next(&lexer);) {
        write_text(job, &outline, "%zu:%.*s", lexer.line, QUOTE(lexer.keyword));
        while (lexer_word(&lexer, &word))
            write_text(job, &outline, ",%.*s", QUOTE(word));
        write_text(job, &outline, ";");
    }
    text_release(job, content, text);
    return outline.items;
}

static void splits_lines_and_words(void **state) {
    static const char *const cases[][2] = {
        {"", ""},
        {"a 1\nb 2\r\nc 3\rd 4", "1:a,1;2:b,2;3:c,3;4:d,4;"},
        {"\n\r\n\r \t a \t 1 \t\n", "4:a,1;"},
        {"a 1 \\\n 2\\\r\n3 \\ \n4\nb", "1:a,1,2,3,4;5:b;"},
        {"a x\\y \\", "1:a,x\\y;"},
        {"# note\na 1 #2 3\nb x#y", "2:a,1;3:b,x#y;"},
        {"a\n # \n## \n#", "1:a;2:#;4:#;"},
        {"# from C:\\models\\\nv 1", "2:v,1;"},
        {"\xEF\xBB\xBFv 1\n\xEF\xBB\xBFv \xE9\n\f\n\x1A", "1:v,1;2:v,\xE9;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(outline_of(*state, text_bytes(cases[i][0])), cases[i][1]);
}

static void marks_declare_the_encoding(void **state) {
    Job *job = *state;
    assert_string_equal(outline_of(job, (Bytes){"\xFF\xFEv\0 \0\xE9\0", 8}), "1:v,\xC3\xA9;");
    assert_string_equal(outline_of(job, (Bytes){"\xFE\xFF\0v\0 \x20\xAC", 8}), "1:v,\xE2\x82\xAC;");
    assert_string_equal(outline_of(job, (Bytes){"\xFF\xFE", 2}), "");
    Bytes text;
    assert_false(text_decode(job, "file", (Bytes){"\xFF\xFEv\0 ", 5}, &text));
    assert_problem(job, FAULT_CONTENT, 0, "cut off");
    job_restart(job);
    assert_false(text_decode(job, "file", (Bytes){"v\0 \0", 4}, &text));
    assert_problem(job, FAULT_CONTENT, 1, "UTF-16 without a byte-order mark");
}

static void names_are_the_rest_of_the_line(void **state) {
    static const char *const cases[][2] = {
        {"n red#2", "red#2"},
        {"n #1", "#1"},
        {"n \tMaterial #25 \t", "Material #25"},
        {"n red # note", "red"},
        {"n red #", "red"},
        {"n # # note", "#"},
        {"n a  b\r\nnext", "a  b"},
        {"n  \nnext", ""},
        {"n old \\\n  oak", "old oak"},
        {"n \\\n oak", "oak"},
        {"n a\\b.png", "a\\b.png"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Lexer lexer = lexer_start(*state, "file", text_bytes(cases[i][0]));
        Bytes name = {0};
        assert_true(lexer_next(&lexer) && lexer_name(&lexer, &name));
        assert_string_equal(job_string(*state, name), cases[i][1]);
    }
}

static void errors_name_their_cause(void **state) {
    static const char *const cases[][2] = {
        {"\nat 0,5 1\n", "'0,5' has a decimal comma"},
        {"\nat 1, 2\n", "'1,' has a comma"},
        {"\nat 1\n", "too few numbers: expected 'at x y'"},
        {"\nat 1", "cut off"},
        {"\nat 1 2 3\n", "too many numbers"},
        {"\nat 1 2 red\n", "unexpected 'red'"},
        {"\nat NaN 1\n", "NaN or infinite"},
        {"\nat 1 -inf\n", "NaN or infinite"},
        {"\nat 1 -1.#IND00\n", "NaN or infinite"},
        {"\nat 1 1e999\n", "too large"},
        {"\nat 1 0x10\n", "'0x10' is not a number"},
        {"\nat 1 2e\n", "'2e' is not a number"},
        {"\nat 1 .\n", "'.' is not a number"},
        {"\nat 1 2#note\n", "a space before its #"},
        {"\nat 1\xC2\xA0-2\n", "no-break space"},
        {"\nat 1 \xE2\x88\x92.5\n", "plain minus"},
    };
    Job *job = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        job_restart(job);
        Lexer lexer = lexer_start(job, "file", text_bytes(cases[i][0]));
        double values[2];
        assert_true(lexer_next(&lexer));
        assert_false(lexer_numbers(&lexer, values, 2, 2, NULL, "x y"));
        assert_problem(job, FAULT_CONTENT, 2, cases[i][1]);
    }
}

/* With and without bytes after it, since the end of the text takes another path. */
static void check_number(const char *text) {
    char padded[200];
    size_t size = strlen(text);
    snprintf(padded, sizeof padded, "%s 23456789", text);
    for (size_t extra = 0; extra <= 9; extra += 9) {
        double expected = strtod(text, NULL), actual = NAN;
        if (number_scan(padded, padded + size + extra, &actual) != padded + size ||
            actual != expected || signbit(actual) != signbit(expected))
            fail_msg("%s was read as %.17g", text, actual);
    }
}

static void numbers_equal_those_of_strtod(void **state) {
    (void)state;
    static const char *const cases[] = {"-0",
                                        "+.5",
                                        "5.",
                                        "1E+2",
                                        "1e22",
                                        "1e23",
                                        "4.9e-324",
                                        "1e-999",
                                        "9007199254740993",
                                        "9007199254740993.001",
                                        "18446744073709551616",
                                        "0.000000000000000000000000000001",
                                        "1e0000000000000000000001"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_number(cases[i]);
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        char text[100];
        double value = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -12, 12));
        int digits = (int)(random_next(&seed) % 22);
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", digits, value);
        check_number(text);
        long double midway = ((long double)value + nextafter(value, INFINITY)) / 2;
        snprintf(text, sizeof text, "%.19Lg", midway);
        check_number(text);
    }
}

static Bytes random_text(uint64_t *seed, char *buffer, size_t size) {
    static const char alphabet[] = "vvvf11111-/.       \t\n\n\r#\\";
    size_t letters = sizeof alphabet - 1 - random_next(seed) % 6;
    for (size_t i = 0; i < size; i++)
        buffer[i] = alphabet[random_next(seed) % letters];
    return (Bytes){buffer, size};
}

static void counting_words_equals_taking_them(void **state) {
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        char buffer[150];
        Lexer counting = lexer_start(*state, "file", random_text(&seed, buffer, sizeof buffer));
        for (Lexer taking = counting; lexer_next_in_full(&taking);) {
            assert_true(lexer_next(&counting));
            assert_int_equal(counting.line, taking.line);
            size_t count = 0;
            for (Bytes word; lexer_word(&taking, &word);)
                count++;
            assert_int_equal(lexer_count_words(&counting), count);
        }
        assert_false(lexer_next(&counting));
    }
}

static void cuts_fall_between_directives(void **state) {
    uint64_t seed = 3;
    for (int i = 0; i < 5000; i++) {
        char buffer[100];
        Bytes text = random_text(&seed, buffer, sizeof buffer);
        size_t cut = lexer_cut_after(text, 1 + random_next(&seed) % 99);
        Lexer whole = lexer_start(*state, "file", text);
        Lexer parts[] = {lexer_start(*state, "file", (Bytes){buffer, cut}),
                         lexer_start(*state, "file", (Bytes){buffer + cut, text.size - cut})};
        for (size_t p = 0; p < 2; p++) {
            while (lexer_next(&parts[p])) {
                assert_true(lexer_next(&whole));
                assert_int_equal(parts[p].line + p * parts[0].lines_read, whole.line);
                assert_int_equal(lexer_count_words(&parts[p]), lexer_count_words(&whole));
            }
        }
        assert_false(lexer_next(&whole));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        JOB_TEST(splits_lines_and_words),
        JOB_TEST(marks_declare_the_encoding),
        JOB_TEST(names_are_the_rest_of_the_line),
        JOB_TEST(errors_name_their_cause),
        cmocka_unit_test(numbers_equal_those_of_strtod),
        JOB_TEST(counting_words_equals_taking_them),
        JOB_TEST(cuts_fall_between_directives),
    };
    return cmocka_run_group_tests_name("lexer", tests, NULL, NULL);
}
