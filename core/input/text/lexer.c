#include "input/text/lexer.h"

#include <stdarg.h>
#include <stdio.h>

#include "input/text/byte_masks.h"
#include "input/text/number.h"

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/* Control characters count, so that a form feed or a trailing Ctrl-Z does no harm. */
static bool is_blank(char c) {
    return (unsigned char)c <= ' ' && !is_line_end(c);
}

static const char *past_line_end(const char *at, const char *end) {
    return at + 1 + (at[0] == '\r' && end - at > 1 && at[1] == '\n');
}

/* If a backslash here ends the line, where the next line starts; otherwise NULL. */
static const char *past_join(const char *at, const char *end) {
    if (*at != '\\')
        return NULL;
    do
        at++;
    while (at < end && is_blank(*at));
    return at == end ? end : is_line_end(*at) ? past_line_end(at, end) : NULL;
}

bool lexer_joins_at(const Lexer *lexer, const char *at) {
    return past_join(at, lexer->end) != NULL;
}

/* Moves to the next word or comment, and says whether this line has one. */
static bool skip_blanks(Lexer *lexer) {
    for (const char *joined; lexer->at < lexer->end;) {
        if (is_blank(*lexer->at)) {
            lexer->at++;
        } else if ((joined = past_join(lexer->at, lexer->end))) {
            lexer->at = joined;
            lexer->lines_read++;
        } else {
            return !is_line_end(*lexer->at);
        }
    }
    return false;
}

static Bytes take_word(Lexer *lexer) {
    const char *start = lexer->at, *at = start;
    while (!lexer_word_ends(lexer, at))
        at++;
    lexer->at = at;
    return (Bytes){start, (size_t)(at - start)};
}

/* A comment joins no line to itself: exporters end them with folders, such as C:\models\. */
static void skip_comment(Lexer *lexer) {
    while (lexer->at < lexer->end && !is_line_end(*lexer->at))
        lexer->at++;
}

Lexer lexer_start(Job *job, const char *file, Bytes text) {
    const char *start = text.size ? text.data : "";
    return (Lexer){.job = job, .file = file, .at = start, .end = start + text.size};
}

bool lexer_at_end_in_full(Lexer *lexer) {
    return !skip_blanks(lexer) || *lexer->at == '#';
}

bool lexer_word(Lexer *lexer, Bytes *word) {
    if (lexer_at_end(lexer))
        return false;
    *word = take_word(lexer);
    return true;
}

size_t lexer_count_words(Lexer *lexer) {
    size_t count = 0;
    uint32_t after_gap = 1;
    for (const char *at = lexer->at; lexer->end - at >= MASK_BYTES; at += MASK_BYTES) {
        uint32_t gaps = mask_up_to(at, ' ');
        uint32_t line_ends = mask_equal(at, '\n') | mask_equal(at, '\r');
        uint32_t in_line = (line_ends - 1) & ~line_ends;
        if ((mask_equal(at, '#') | mask_equal(at, '\\')) & in_line)
            break;
        count += mask_count(~gaps & (gaps << 1 | after_gap) & in_line);
        if (line_ends) {
            lexer->at = at + __builtin_ctz(line_ends);
            return count;
        }
        after_gap = gaps >> (MASK_BYTES - 1);
    }
    /* Comments, joins and the text's last bytes take a closer look. */
    for (count = 0; !lexer_at_end(lexer); count++)
        take_word(lexer);
    return count;
}

static void skip_line(Lexer *lexer) {
    lexer_count_words(lexer);
    skip_comment(lexer);
    if (lexer->at < lexer->end) {
        lexer->at = past_line_end(lexer->at, lexer->end);
        lexer->lines_read++;
    }
}

/* Files that were concatenated have byte-order marks inside. */
static void skip_mark(Lexer *lexer) {
    if (lexer->end - lexer->at >= 3 && memcmp(lexer->at, "\xEF\xBB\xBF", 3) == 0)
        lexer->at += 3;
}

static bool only_blanks(const char *at, const char *end) {
    while (at < end && is_blank(*at))
        at++;
    return at == end || is_line_end(*at);
}

bool lexer_next_in_full(Lexer *lexer) {
    if (lexer->keyword.data)
        skip_line(lexer);
    for (; lexer->at < lexer->end && job_continues(lexer->job); skip_line(lexer)) {
        skip_mark(lexer);
        if (skip_blanks(lexer) && (*lexer->at != '#' || only_blanks(lexer->at + 1, lexer->end))) {
            lexer->line = lexer->lines_read + 1;
            lexer->keyword = take_word(lexer);
            return true;
        }
    }
    return false;
}

/* Copies a name that spans lines, with one space for each join and the blanks around it. */
static bool join_name(Job *job, Bytes *name) {
    char *copy = job_alloc(job, name->size, 1), *out = copy;
    if (!copy)
        return false;
    for (Lexer part = lexer_start(job, NULL, *name); part.at < part.end;) {
        const char *start = part.at;
        part.lines_read = 0;
        skip_blanks(&part);
        if (part.lines_read) {
            *out++ = ' ';
            start = part.at;
        }
        take_word(&part);
        out = mempcpy(out, start, (size_t)(part.at - start));
    }
    *name = (Bytes){copy, (size_t)(out - copy)};
    return true;
}

bool lexer_name(Lexer *lexer, Bytes *name) {
    skip_blanks(lexer);
    size_t first_line = lexer->lines_read, last_line = first_line;
    *name = take_word(lexer);
    while (skip_blanks(lexer)) {
        if (*lexer->at == '#' && lexer_word_ends(lexer, lexer->at + 1))
            break;
        take_word(lexer);
        name->size = (size_t)(lexer->at - name->data);
        last_line = lexer->lines_read;
    }
    return last_line == first_line || join_name(lexer->job, name);
}

/* `comma` is where a scan stopped. The result is the word's end, or NULL if it is no number. */
__attribute__((cold)) static const char *scan_with_comma(Lexer *lexer, const char *comma,
                                                         double *value) {
    char text[64];
    size_t size = 0;
    if (!lexer->decimal_commas || *comma != ',' || lexer->end - comma < 2 || !is_digit(comma[1]))
        return NULL;
    for (const char *at = lexer->at; !lexer_word_ends(lexer, at); at++) {
        if (size == sizeof text)
            return NULL;
        text[size++] = at == comma ? '.' : *at;
    }
    if (number_scan(text, text + size, value) != text + size)
        return NULL;
    lexer->saw_decimal_comma = true;
    return lexer->at + size;
}

bool lexer_try_number(Lexer *lexer, double *value) {
    double number;
    const char *after = lexer_at_end(lexer) ? NULL : number_scan(lexer->at, lexer->end, &number);
    if (!after ||
        !(lexer_word_ends(lexer, after) || (after = scan_with_comma(lexer, after, &number))))
        return false;
    lexer->at = after;
    *value = number;
    return true;
}

static bool word_has(Bytes word, const char *part) {
    return memmem(word.data, word.size, part, strlen(part)) != NULL;
}

static bool number_starts(Bytes word) {
    bool negative;
    const char *end = word.data + word.size, *first = sign_scan(word.data, end, &negative);
    return first < end && is_digit(*first);
}

/* Why a word isn't a number, to follow the word in a message. */
static const char *number_fault(Bytes word) {
    double value;
    const char *end = word.data + word.size, *after = number_scan(word.data, end, &value);
    if (word_is_not_finite(word))
        return "is NaN or infinite";
    if (!after && number_starts(word))
        return "is too large or too long, and counts as infinite";
    if (after && *after == ',' && end - after > 1 && is_digit(after[1]))
        return "has a decimal comma; write a point, with spaces between numbers";
    if (word_has(word, ","))
        return "has a comma; put only spaces between numbers";
    if (word_has(word, "\xC2\xA0"))
        return "has a no-break space; use a plain one";
    if (word_has(word, "\xE2\x88\x92") || word_has(word, "\xE2\x80\x93"))
        return "has a typographic dash; use a plain minus";
    if (after && *after == '#')
        return "is not a number; a comment needs a space before its #";
    return "is not a number";
}

bool lexer_number(Lexer *lexer, double *value, const char *form) {
    if (lexer_try_number(lexer, value))
        return true;
    Bytes word;
    bool present = lexer_word(lexer, &word);
    const char *cut = lexer_cut_off_hint(lexer);
    if (!present)
        return lexer_fail(lexer, "too few numbers: expected '%.*s %s'%s", QUOTE(lexer->keyword),
                          form, cut);
    return lexer_fail(lexer, "'%.*s' %s: expected '%.*s %s'%s", QUOTE(word), number_fault(word),
                      QUOTE(lexer->keyword), form, cut);
}

bool lexer_numbers(Lexer *lexer, double *values, size_t least, size_t most, size_t *count,
                   const char *form) {
    size_t found = 0;
    for (const char *word, *at = lexer->at; (word = lexer_word_after(lexer, at)); found++) {
        at = found < most ? number_scan(word, lexer->end, &values[found]) : NULL;
        if (!at || !lexer_word_ends(lexer, at)) {
            lexer->at = word;
            if (found == most)
                return lexer_finish(lexer, form);
            if (!lexer_number(lexer, &values[found], form))
                return false;
            at = lexer->at;
        }
    }
    if (count)
        *count = found;
    return found >= least || lexer_number(lexer, &values[found], form);
}

bool lexer_finish(Lexer *lexer, const char *form) {
    double value;
    Bytes word;
    if (lexer_at_end(lexer))
        return true;
    if (lexer_try_number(lexer, &value))
        return lexer_fail(lexer, "too many numbers: expected '%.*s %s'", QUOTE(lexer->keyword),
                          form);
    word = take_word(lexer);
    return lexer_fail(lexer, "unexpected '%.*s' after '%.*s %s'", QUOTE(word),
                      QUOTE(lexer->keyword), form);
}

bool lexer_refuse(const Lexer *lexer, Fault fault, const char *format, ...) {
    if (lexer->quiet)
        return false;
    char detail[MAX_DETAIL_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return job_fail(lexer->job, fault, lexer_place(lexer), "%s", detail);
}

const char *lexer_cut_off_hint(const Lexer *lexer) {
    return lexer->at == lexer->end ? " (the file ends here: is it cut off?)" : "";
}

size_t lexer_cut_after(Bytes text, size_t least) {
    const char *end = text.data + text.size;
    for (const char *at = text.data + (least < text.size ? least : text.size); at < end; at++) {
        if (!is_line_end(*at) || (*at == '\n' && at[-1] == '\r'))
            continue;
        const char *last = at - 1;
        while (last > text.data && is_blank(*last))
            last--;
        if (*last != '\\')
            return (size_t)(past_line_end(at, end) - text.data);
    }
    return text.size;
}

bool word_is_not_finite(Bytes word) {
    if (word.size && (word.data[0] == '-' || word.data[0] == '+'))
        word = (Bytes){word.data + 1, word.size - 1};
    return word_is(word, "nan") || word_starts_with(word, "nan(") || word_is(word, "inf") ||
           word_is(word, "infinity") || word_starts_with(word, "1.#");
}
