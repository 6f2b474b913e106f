/* The lexer of scene, MTL, OBJ and ASCII STL files: one directive a line, a keyword and its words.
 *
 *     Lexer lexer = lexer_start(job, file, text);          // text from text_decode
 *     while (lexer_next(&lexer))
 *         if (word_is(lexer.keyword, "kd") && !lexer_numbers(&lexer, rgb, 1, 3, &count, "r g b"))
 *             return false;
 *     return job_continues(job);
 *
 * A Lexer is a plain value: copy it to look ahead. Words are views of the text. */
#pragma once

#include <string.h>
#include <strings.h>

#include "base/memory.h"

typedef struct {
    Job *job;
    const char *file;
    const char *at, *end;
    size_t line;         /* where the directive starts */
    size_t lines_read;   /* line ends before `at` */
    Bytes keyword;       /* `data` is NULL before the first directive */
    bool quiet;          /* errors return false, but leave the job as it is */
    bool decimal_commas; /* a word such as 0,5 is a number */
    bool saw_decimal_comma;
} Lexer;

/* No number in a scene or material, and no scale or its inverse, goes beyond this. That leaves a
 * float room for products and squares. */
#define MAX_MAGNITUDE 1e12

/* For printf: "unknown keyword '%.*s'", QUOTE(word). Long words are cut short. */
#define QUOTE(word) (int)((word).size < 80 ? (word).size : 80), (word).data

Lexer lexer_start(Job *job, const char *file, Bytes text);

/* Drops what is left of this directive and moves to the next. Blank lines and comments are passed
 * over, but a line with only `#` is a directive with that keyword. False at the end of the text,
 * and when the job has failed: this is the caller's checkpoint. */
static inline bool lexer_next(Lexer *lexer);

/* Whether the directive has no more words. */
static inline bool lexer_at_end(Lexer *lexer);

/* The next word. False, and no error, if there is none. */
bool lexer_word(Lexer *lexer, Bytes *word);

/* Passes over the rest of the directive's words, and counts them. */
size_t lexer_count_words(Lexer *lexer);

/* The rest of the line, trimmed, and possibly empty. Here only a `#` that stands alone after the
 * first word starts a comment. False only if there was no memory to join lines in. */
bool lexer_name(Lexer *lexer, Bytes *name);

/* Takes the next word if it is a finite number. Otherwise false, and nothing changes. */
bool lexer_try_number(Lexer *lexer, double *value);

/* The functions below fail the job with a message that names the cause. `form` says what the
 * keyword takes, such as "x y z". */

bool lexer_number(Lexer *lexer, double *value, const char *form);

/* The rest of the directive, as `least` to `most` numbers. `count` may be NULL. */
bool lexer_numbers(Lexer *lexer, double *values, size_t least, size_t most, size_t *count,
                   const char *form);

/* Fails if words are left. */
bool lexer_finish(Lexer *lexer, const char *form);

/* Fails at the directive's line. */
bool lexer_refuse(const Lexer *lexer, Fault fault, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));
#define lexer_fail(lexer, ...) lexer_refuse(lexer, FAULT_CONTENT, __VA_ARGS__)

/* A remark to end a message with if the text stops right here, and otherwise "". */
const char *lexer_cut_off_hint(const Lexer *lexer);

/* The length of the text up to the first end of a directive after `least` bytes, or all of it. */
size_t lexer_cut_after(Bytes text, size_t least);

static inline Place lexer_place(const Lexer *lexer) {
    return (Place){lexer->file, lexer->line};
}

/* These two compare without regard to case. */
static inline bool word_starts_with(Bytes word, const char *start) {
    size_t size = strlen(start);
    return word.size >= size && (!size || memcmp(word.data, start, size) == 0 ||
                                 strncasecmp(word.data, start, size) == 0);
}

static inline bool word_is(Bytes word, const char *keyword) {
    return word.size == strlen(keyword) && word_starts_with(word, keyword);
}

/* Whether the word is NaN or infinity, as any C library prints them. */
bool word_is_not_finite(Bytes word);

/* The rest is here to be inlined: a large model has millions of lines, nearly all of them plain. */

bool lexer_next_in_full(Lexer *lexer);
bool lexer_at_end_in_full(Lexer *lexer);
bool lexer_joins_at(const Lexer *lexer, const char *at);

/* Whether a word that reaches up to `at` ends there. */
static inline bool lexer_word_ends(const Lexer *lexer, const char *at) {
    return at == lexer->end || (unsigned char)*at <= ' ' ||
           (*at == '\\' && lexer_joins_at(lexer, at));
}

/* Where the first word after `at` starts, or NULL if the directive has no more. Only then is the
 * lexer sure to have moved: a loop over words keeps its place in a register. */
static inline const char *lexer_word_after(Lexer *lexer, const char *at) {
    if (lexer->end - at >= 2 && at[0] == ' ' && (unsigned char)(at[1] - '+') <= '9' - '+')
        return at + 1;
    lexer->at = at;
    if (at < lexer->end && (*at == '\n' || *at == '\r'))
        return NULL;
    return lexer_at_end_in_full(lexer) ? NULL : lexer->at;
}

static inline bool lexer_at_end(Lexer *lexer) {
    const char *word = lexer_word_after(lexer, lexer->at);
    if (word)
        lexer->at = word;
    return !word;
}

static inline bool is_lower_case(char c) {
    return (unsigned char)(c - 'a') < 26;
}

static inline bool lexer_next(Lexer *lexer) {
    const char *at = lexer->at;
    if (lexer->end - at >= 5) {
        if (at[0] == '\r')
            at++;
        if (at[0] == '\n' && is_lower_case(at[1])) {
            size_t size = is_lower_case(at[2]) ? 2 : 1;
            if (at[1 + size] == ' ') {
                lexer->keyword = (Bytes){at + 1, size};
                lexer->at = at + 1 + size;
                lexer->line = ++lexer->lines_read + 1;
                return job_continues(lexer->job);
            }
        }
    }
    return lexer_next_in_full(lexer);
}
