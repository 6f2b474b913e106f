/* Arithmetic on lanes that is the same on every instruction set. */
#pragma once

#include <math.h>

#include "trace/kernel/lanes.h"

#define ZERO splat(0)
#define ONE splat(1)
#define NO_LANES mask_of(0)
#define ALL_LANES mask_of(UINT32_MAX)

INLINE bool any(Mask mask) {
    return bits_of(mask) != 0;
}

INLINE uint32_t count_lanes(Mask mask) {
    return (uint32_t)__builtin_popcount(bits_of(mask));
}

INLINE int first_lane(Mask mask) {
    return __builtin_ctz(bits_of(mask));
}

INLINE Mask lanes_below(int32_t count) {
    return less_int(lane_numbers(), splat_int(count));
}

INLINE Mask positive(Lanes a) {
    return less(ZERO, a);
}

INLINE Mask negative(Lanes a) {
    return less(a, ZERO);
}

INLINE Ints pick_int(Mask mask, Ints yes, Ints no) {
    return (Ints)pick(mask, (Lanes)yes, (Lanes)no);
}

/* Takes from `rest`, which isn't empty, the lanes whose key is that of its first. Looping on this
 * reads each distinct triangle or material once, which costs less than a gather. */
INLINE Mask next_unique(Mask *rest, const Ints *keys, uint32_t *key) {
    *key = (uint32_t)(*keys)[first_lane(*rest)];
    Mask alike = *rest & equal_int(*keys, splat_int((int32_t)*key));
    *rest &= ~alike;
    return alike;
}

/* Lane i gets number from[i], below 2 * LANES, of the two values laid end to end. */
INLINE Lanes permute_pair(Lanes first, Lanes second, Ints from) {
    return pick(less_int(from, splat_int(LANES)), permute(first, from), permute(second, from));
}

INLINE Lanes to_floats(Ints a) {
    return __builtin_convertvector(a, Lanes);
}

INLINE Lanes absolute(Lanes a) {
    return (Lanes)((Ints)a & INT32_MAX);
}

/* a, negated where `sign` is negative. */
INLINE Lanes flip_by(Lanes a, Lanes sign) {
    return (Lanes)((Ints)a ^ ((Ints)sign & INT32_MIN));
}

/* NaN becomes `low`. */
INLINE Lanes clamp(Lanes a, float low, float high) {
    return min(max(a, splat(low)), splat(high));
}

INLINE Lanes saturate(Lanes a) {
    return clamp(a, 0, 1);
}

INLINE Lanes mix(Lanes from, Lanes to, Lanes share) {
    return mad(to - from, share, from);
}

INLINE Lanes smooth_step(Lanes a) {
    a = saturate(a);
    return a * a * (3 - 2 * a);
}

INLINE Lanes round_down(Lanes a) {
    Lanes whole = to_floats(truncated(clamp(a, -0x1p30f, 0x1p30f)));
    return pick(less(a, whole), whole - 1, whole);
}

INLINE float least_lane(Lanes a) {
#pragma GCC unroll 4
    for (int32_t step = LANES / 2; step > 0; step /= 2)
        a = min(a, swap_lanes(a, step));
    return a[0];
}

INLINE float greatest_lane(Lanes a) {
    return -least_lane(-a);
}

INLINE int32_t sum_of_lanes(Ints a) {
#pragma GCC unroll 4
    for (int32_t step = LANES / 2; step > 0; step /= 2)
        a += (Ints)swap_lanes((Lanes)a, step);
    return a[0];
}

/* The coefficients run from the constant up. Even and odd ones are summed side by side, which
 * halves the wait. */
INLINE Lanes polynomial(Lanes x, const float *coefficients, int count) {
    Lanes square = x * x, sums[2];
#pragma GCC unroll 8
    for (int i = count - 1; i >= 0; i--)
        sums[i % 2] = i + 2 < count ? mad(sums[i % 2], square, splat(coefficients[i]))
                                    : splat(coefficients[i]);
    return mad(sums[1], x, sums[0]);
}

/* For a > 0. The mantissa is brought near 1, where ln m = 2 atanh((m - 1) / (m + 1)). */
INLINE Lanes natural_log(Lanes a) {
    static const float series[] = {2, 2 / 3.f, 2 / 5.f, 2 / 7.f};
    Ints bits = (Ints)a & INT32_MAX; /* lanes whose result is dropped may hold -0 */
    Ints exponent = (bits - (Ints)splat((float)M_SQRT1_2)) >> 23;
    Lanes mantissa = (Lanes)(bits - exponent * (1 << 23));
    Lanes s = (mantissa - 1) / (mantissa + 1);
    return mad(to_floats(exponent), splat((float)M_LN2), s * polynomial(s * s, series, 4));
}

/* e^a for a <= 0, as a power of two times a short Taylor series. */
INLINE Lanes exponential(Lanes a) {
    static const float series[] = {1, 1, 1 / 2.f, 1 / 6.f, 1 / 24.f, 1 / 120.f};
    a = clamp(a, -60, 0);
    Ints exponent = truncated(mad(a, splat((float)M_LOG2E), splat(-0.5f)));
    Lanes rest = nmad(to_floats(exponent), splat((float)M_LN2), a);
    return (Lanes)((Ints)polynomial(rest, series, 6) + exponent * (1 << 23));
}

/* For a base of at most 1 and an exponent of at least 0. A negative base counts as 0; 0^0 is 1. */
INLINE Lanes power(Lanes base, Lanes exponent) {
    Lanes at_zero = pick(positive(exponent), ZERO, ONE);
    Lanes logarithm = natural_log(max(base, splat(1e-30f)));
    return pick(positive(base), exponential(exponent * logarithm), at_zero);
}

/* atan2(y, x) in whole turns, -1/2 to 1/2. */
INLINE Lanes turns(Lanes y, Lanes x) {
    static const float series[] = {1, -1 / 3.f, 1 / 5.f, -1 / 7.f, 1 / 9.f, -1 / 11.f, 1 / 13.f};
    Lanes low = min(absolute(x), absolute(y));
    Lanes high = max(max(absolute(x), absolute(y)), splat(1e-30f));
    Mask wide = less(high * (float)(M_SQRT2 - 1), low); /* then measure from the diagonal */
    Lanes slope = pick(wide, low - high, low) / pick(wide, low + high, high);
    Lanes angle = slope * polynomial(slope * slope, series, 7) * (float)(0.5 / M_PI);
    angle = pick(wide, angle + 0.125f, angle);
    angle = pick(less(absolute(x), absolute(y)), 0.25f - angle, angle);
    return flip_by(pick(negative(x), 0.5f - angle, angle), y);
}

/* The cosine of an angle in whole turns, as the sine of what it lacks of a quarter. */
INLINE Lanes cosine_of_turns(Lanes angle) {
    static const float series[] = {1,           -1 / 6.f,     1 / 120.f,
                                   -1 / 5040.f, 1 / 362880.f, -1 / 39916800.f};
    Lanes rest = (0.25f - absolute(angle - round_down(angle + 0.5f))) * (float)(2 * M_PI);
    return rest * polynomial(rest * rest, series, 6);
}
