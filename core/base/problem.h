/* What went wrong, and where. */
#pragma once

#include <stdarg.h>

#include "base/bytes.h"

enum { MAX_NAME_BYTES = 1024, MAX_DETAIL_BYTES = 2048, MAX_PROBLEM_NAMES = 100 };

typedef enum {
    FAULT_NONE,
    FAULT_REQUEST,      /* the request itself is malformed */
    FAULT_OPTION,       /* an unknown option, or a bad value */
    FAULT_UNSUPPORTED,  /* a file type that raypost doesn't read */
    FAULT_CONTENT,      /* a file says something wrong */
    FAULT_MISSING_FILE, /* named files are absent or unreadable; the problem has their names */
    FAULT_AMBIGUOUS,    /* no main file, or several files fit one name */
    FAULT_WARNING,      /* a warning under `strict` */
    FAULT_LIMIT,        /* a limit on content */
    FAULT_MEMORY,       /* the job would not fit the budget even alone */
    FAULT_BUSY,         /* other jobs hold the memory; a retry can help */
    FAULT_TIME,
    FAULT_CRASH, /* the process that ran the job died, or broke its protocol */
    FAULT_CANCELLED,
} Fault;

/* A place in the input. `file` may be NULL and `line` 0 where they don't apply. */
typedef struct {
    const char *file;
    size_t line;
} Place;

#define NOWHERE ((Place){NULL, 0})

/* The limits that whoever runs a job can set. */
typedef enum {
    LIMIT_NONE,
    LIMIT_MEMORY,
    LIMIT_UNPACKED,
    LIMIT_FILES,
    LIMIT_SIDE,
    LIMIT_TEXTURE_SIDE,
    LIMIT_PRIMITIVES,
    LIMIT_LIGHTS,
    LIMIT_COUNT,
} Limit;

/* Plain data, which can be copied to another process. The detail gives the cause, and what to
 * change in the input. What to change in the request is in the fields after it, for each front end
 * to word. The texts quote the upload, so they may hold any bytes: escape them before showing. */
typedef struct {
    Fault fault;
    char file[MAX_NAME_BYTES + 1];
    size_t line;
    char detail[MAX_DETAIL_BYTES];

    Limit limit; /* that stands in the way */
    size_t limit_value;

    /* A render option that would help, or "". Its value is "" where that is one of the names. */
    char option[24], option_value[24];

    /* The missing files, or the values to choose from; see problem_names. */
    char names[8192];
    size_t name_count;
    size_t unreadable_count; /* of the missing files, those that are there but damaged */

    bool lacks_line_ends; /* the input is one nameless line of text, which may be the real cause */
} Problem;

/* Starts a problem, with the further fields empty. */
void problem_format(Problem *problem, Fault fault, Place place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void problem_vformat(Problem *problem, Fault fault, Place place, const char *format,
                     va_list arguments) __attribute__((format(printf, 4, 0)));

void problem_suggest(Problem *problem, const char *option, const char *value);

/* A name that doesn't fit is left out. */
void problem_add_name(Problem *problem, Bytes name);

/* Points at the names, and counts them. It stays inside the problem, whatever that holds. */
size_t problem_names(const Problem *problem, const char *names[MAX_PROBLEM_NAMES]);
