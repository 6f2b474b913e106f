/* Decimal numbers, read exactly as strtod reads them, and many times as fast. Each scan returns the
 * first byte after what it read, and reads nothing at or past `end`. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { MAX_EXACT_DIGITS = 15, MAX_INTEGER_DIGITS = 18 };

extern const double POWERS_OF_TEN[];

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

/* Appends any digits to `value`, which wraps if they are many. */
static inline const char *digits_scan(const char *at, const char *end, uint64_t *value) {
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Reads any digits among the next eight bytes, without a loop, and returns their count. */
static inline unsigned digits_scan_8(const char *at, uint64_t *value) {
    const uint64_t each = 0x0101010101010101U;
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    bytes = le64toh(bytes) ^ '0' * each;
    uint64_t others = ((bytes + 0x76 * each) | bytes) & 0x80 * each;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    bytes = count ? bytes << (64 - 8 * count) : 0;
    bytes = (bytes * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ffU;
    bytes = (bytes * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffffU;
    *value = bytes * (1 + (10000ULL << 32)) >> 32;
    return count;
}

/* As digits_scan, and quicker for more than a few digits. */
static inline const char *digit_run_scan(const char *at, const char *end, uint64_t *value) {
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    while (end - at >= 8) {
        uint64_t part;
        unsigned count = digits_scan_8(at, &part);
        *value = *value * scales[count] + part;
        at += count;
        if (count < 8)
            return at;
    }
    return digits_scan(at, end, value);
}

static inline const char *sign_scan(const char *at, const char *end, bool *negative) {
    char first = at < end ? *at : '\0';
    *negative = first == '-';
    return at + ((first == '-') | (first == '+'));
}

/* Reads [sign] digits; NULL if there are none. Too many digits give a very large value. */
static inline const char *integer_scan(const char *at, const char *end, int64_t *value) {
    bool negative;
    uint64_t size = 0;
    unsigned count = end - at >= 8 ? digits_scan_8(at, &size) : 0;
    if (count > 0 && count < 8) {
        *value = (int64_t)size;
        return at + count;
    }
    size = 0;
    const char *digits = sign_scan(at, end, &negative), *after = digits_scan(digits, end, &size);
    size = after - digits > MAX_INTEGER_DIGITS ? INT64_MAX / 2 : size;
    *value = negative ? -(int64_t)size : (int64_t)size;
    return after > digits ? after : NULL;
}

/* A number up to its exponent: digits * 10^power, unless there are more than 19 digits. */
typedef struct {
    const char *start, *after;
    uint64_t digits;
    int64_t digit_count, power;
    bool negative;
} Decimal;

const char *number_scan_rest(Decimal decimal, const char *end, double *value);

/* Reads [sign] digits [. digits] [e [sign] digits], where either run of digits may be empty but not
 * both; NULL if there is no such number, or it is too large for a double. */
__attribute__((always_inline)) static inline const char *
number_scan(const char *at, const char *end, double *value) {
    bool negative;
    uint64_t digits = 0;
    const char *whole = sign_scan(at, end, &negative);
    const char *after = digits_scan(whole, end, &digits);
    int64_t count = after - whole, decimals = 0;
    if (after < end && *after == '.') {
        const char *fraction = after + 1;
        after = digit_run_scan(fraction, end, &digits);
        decimals = after - fraction;
        count += decimals;
    }
    if (count == 0)
        return NULL;
    if (count > MAX_EXACT_DIGITS || (after < end && (*after | 0x20) == 'e'))
        return number_scan_rest((Decimal){at, after, digits, count, -decimals, negative}, end,
                                value);

    /* One operation on two exact doubles rounds correctly (Clinger 1990). */
    static const double signs[] = {1, -1};
    *value = (double)(int64_t)digits / POWERS_OF_TEN[decimals] * signs[negative];
    return after;
}
