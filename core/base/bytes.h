#pragma once

#include <stddef.h>

/* A view of someone else's bytes. It is not terminated, and nothing past `size` may be read. */
typedef struct {
    const char *data;
    size_t size;
} Bytes;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
