/* Decimal numbers, read exactly as strtod reads them, and several times as fast. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Reads [sign] digits [. digits] [e [sign] digits], where either run of digits may be empty but not
 * both. Returns the first byte after the number, or NULL if there is none. Reads nothing at or past
 * `end`. A number too large for a double is infinite. */
const char *number_scan(const char *at, const char *end, double *value);
