#include "input/number.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_EXACT_DIGITS = 19, MAX_EXACT_POWER = 22, MAX_NUMBER_BYTES = 1100 };

static const double POWERS_OF_TEN[MAX_EXACT_POWER + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char *scan_digits(const char *at, const char *end, uint64_t *value) {
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static const char *scan_sign(const char *at, const char *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at + (*negative || (at < end && *at == '+'));
}

/* Adds the exponent, if one stands here, to `power`. */
static const char *scan_exponent(const char *at, const char *end, int64_t *power) {
    if (at == end || (*at | 0x20) != 'e')
        return at;
    bool negative;
    uint64_t size = 0;
    const char *digits = scan_sign(at + 1, end, &negative);
    const char *after = scan_digits(digits, end, &size);
    if (after - digits > 9)
        size = INT32_MAX;
    *power += negative ? -(int64_t)size : (int64_t)size;
    return after > digits ? after : at;
}

static const char *scan_slowly(const char *start, const char *after, double *value) {
    char copy[MAX_NUMBER_BYTES + 1];
    size_t size = (size_t)(after - start);
    if (size > MAX_NUMBER_BYTES)
        return NULL;
    memcpy(copy, start, size);
    copy[size] = '\0';
    *value = strtod(copy, NULL);
    return after;
}

const char *number_scan(const char *at, const char *end, double *value) {
    bool negative;
    uint64_t digits = 0;
    const char *whole = scan_sign(at, end, &negative);
    const char *after = scan_digits(whole, end, &digits);
    int64_t count = after - whole, power = 0;
    if (after < end && *after == '.') {
        const char *fraction = after + 1;
        after = scan_digits(fraction, end, &digits);
        power = fraction - after;
        count -= power;
    }
    if (count == 0)
        return NULL;
    after = scan_exponent(after, end, &power);

    /* One operation on two exact doubles rounds correctly (Clinger 1990). */
    if (count > MAX_EXACT_DIGITS || digits >> 53 || llabs(power) > MAX_EXACT_POWER)
        return scan_slowly(at, after, value);
    double size =
        power > 0 ? (double)digits * POWERS_OF_TEN[power] : (double)digits / POWERS_OF_TEN[-power];
    *value = negative ? -size : size;
    return after;
}
