/* What went wrong, and where. */
#pragma once

#include <stddef.h>

enum { MAX_NAME_BYTES = 1024, MAX_DETAIL_BYTES = 2048 };

typedef enum {
    FAULT_NONE,
    FAULT_REQUEST,      /* the request itself is malformed */
    FAULT_OPTION,       /* an unknown option, or a bad value */
    FAULT_UNSUPPORTED,  /* a file type that raypost doesn't read */
    FAULT_CONTENT,      /* a file says something wrong */
    FAULT_MISSING_FILE, /* named files are absent or unreadable; see Job.missing */
    FAULT_AMBIGUOUS,    /* no main file, or several files fit one name */
    FAULT_WARNING,      /* a warning under `strict` */
    FAULT_LIMIT,        /* a limit on content */
    FAULT_MEMORY,       /* the job would not fit the budget even alone */
    FAULT_BUSY,         /* other jobs hold the memory; a retry can help */
    FAULT_TIME,
    FAULT_CANCELLED,
} Fault;

/* A place in the input. `file` may be NULL and `line` 0 where they don't apply. */
typedef struct {
    const char *file;
    size_t line;
} Place;

#define NOWHERE ((Place){NULL, 0})

/* The texts quote the upload, so they may hold any bytes: escape them before showing them. */
typedef struct {
    Fault fault;
    char file[MAX_NAME_BYTES + 1];
    size_t line;
    char detail[MAX_DETAIL_BYTES];
} Problem;
