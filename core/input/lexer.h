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

#include "base/memory.h"

typedef struct {
    Job *job;
    const char *file;
    const char *at, *end;
    size_t line;       /* where the directive starts */
    size_t lines_read; /* line ends before `at` */
    Bytes keyword;     /* `data` is NULL before the first directive */
    bool quiet;        /* errors return false, but leave the job as it is */
} Lexer;

/* For printf: "unknown keyword '%.*s'", QUOTE(word). Long words are cut short. */
#define QUOTE(word) (int)((word).size < 80 ? (word).size : 80), (word).data

Lexer lexer_start(Job *job, const char *file, Bytes text);

/* Drops what is left of this directive and moves to the next. Blank lines and comments are passed
 * over, but a line with only `#` is a directive with that keyword. False at the end of the text,
 * and when the job has failed: this is the caller's checkpoint. */
bool lexer_next(Lexer *lexer);

/* Whether the directive has no more words. */
bool lexer_at_end(Lexer *lexer);

/* The next word. False, and no error, if there is none. */
bool lexer_word(Lexer *lexer, Bytes *word);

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

/* Fails with FAULT_CONTENT at the directive's line. */
bool lexer_fail(const Lexer *lexer, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

static inline Place lexer_place(const Lexer *lexer) {
    return (Place){lexer->file, lexer->line};
}

/* Compares without regard to case. */
bool word_is(Bytes word, const char *keyword);

/* Whether the word is NaN or infinity, as any C library prints them. */
bool word_is_not_finite(Bytes word);
