/* Makes any bytes safe to show. What may not stand as it is becomes \xNN, byte by byte. */
#pragma once

#include <stdio.h>

typedef enum {
    ESCAPE_UTF8,     /* valid UTF-8, for a JSON string */
    ESCAPE_TERMINAL, /* also without control characters or changes of text direction */
    ESCAPE_HTML,     /* also without markup */
    ESCAPE_HEADER,   /* printable ASCII */
} Escape;

void escape_write(FILE *out, const char *text, Escape escape);

/* A copy to free, or NULL if memory ran out. */
char *escape_copy(const char *text, Escape escape);
