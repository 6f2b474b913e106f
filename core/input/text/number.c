#include "input/text/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_WHOLE_DIGITS = 19, MAX_EXACT_POWER = 22, MAX_NUMBER_BYTES = 1100 };

const double POWERS_OF_TEN[MAX_EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static void add_exponent(Decimal *decimal, const char *end) {
    if (decimal->after == end || (*decimal->after | 0x20) != 'e')
        return;
    int64_t exponent;
    const char *after = integer_scan(decimal->after + 1, end, &exponent);
    if (after) {
        decimal->after = after;
        decimal->power += exponent;
    }
}

static bool digits_are_whole(const Decimal *decimal) {
    int64_t count = decimal->digit_count;
    for (const char *at = decimal->start; count > MAX_WHOLE_DIGITS; count -= *at++ == '0')
        if (*at != '0' && is_digit(*at))
            return false;
    return true;
}

/* For the 16 to 19 digits of a double printed in full. Rounding twice, first to a long double, goes
 * wrong only if that lands midway between two doubles. */
static bool scale_long(uint64_t digits, int64_t power, double *size) {
    long double scale = POWERS_OF_TEN[llabs(power)];
    long double wide = power < 0 ? digits / scale : digits * scale;
    *size = (double)wide;
    long double mirrored = wide + (wide - *size);
    return LDBL_MANT_DIG >= 64 && (mirrored == wide || (double)mirrored != mirrored);
}

static bool scale_exactly(const Decimal *decimal, double *size) {
    int64_t power = decimal->power;
    if (llabs(power) > MAX_EXACT_POWER || !digits_are_whole(decimal))
        return false;
    if (decimal->digits >> DBL_MANT_DIG)
        return scale_long(decimal->digits, power, size);
    double digits = (double)decimal->digits;
    *size = power < 0 ? digits / POWERS_OF_TEN[-power] : digits * POWERS_OF_TEN[power];
    return true;
}

const char *number_scan_rest(Decimal decimal, const char *end, double *value) {
    add_exponent(&decimal, end);
    double size;
    if (scale_exactly(&decimal, &size)) {
        *value = decimal.negative ? -size : size;
        return decimal.after;
    }
    char copy[MAX_NUMBER_BYTES + 1];
    size_t length = (size_t)(decimal.after - decimal.start);
    if (length > MAX_NUMBER_BYTES)
        return NULL;
    memcpy(copy, decimal.start, length);
    copy[length] = '\0';
    *value = strtod(copy, NULL);
    return isfinite(*value) ? decimal.after : NULL;
}
