#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* A view of someone else's bytes. It is not terminated, and nothing past `size` may be read. */
typedef struct {
    const char *data;
    size_t size;
} Bytes;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The bytes that a variable consists of. */
#define BYTES_OF_VALUE(value) ((Bytes){(const char *)&(value), sizeof(value)})

static inline Bytes bytes_of(const char *text) {
    return (Bytes){text, strlen(text)};
}

static inline bool bytes_equal(Bytes a, Bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}
