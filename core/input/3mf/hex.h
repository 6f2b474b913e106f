#pragma once

#include <stdint.h>

#include "base/bytes.h"

#define OPAQUE 0xff000000U

/* -1 if it is none. */
static inline int hex_digit(char c) {
    int lower = c | 0x20;
    return c >= '0' && c <= '9' ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Reads #RRGGBB or #RRGGBBAA at the start of the text, as a texel. */
static inline bool hex_color(Bytes text, uint32_t *texel) {
    size_t digits = 0;
    uint32_t value = 0;
    for (; digits < 8 && digits + 1 < text.size && hex_digit(text.data[digits + 1]) >= 0; digits++)
        value |= (uint32_t)hex_digit(text.data[digits + 1]) << 4 * (digits ^ 1);
    if ((digits != 6 && digits != 8) || *text.data != '#')
        return false;
    *texel = digits == 6 ? value | OPAQUE : value;
    return true;
}
