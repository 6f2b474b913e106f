/* The only file that knows the instruction set. Everything else in this folder is written once
 * over these lanes, and compiled once for each kernel.
 *
 * Each operation is exactly rounded and works lane by lane, so a ray's result depends neither on
 * its neighbours nor on the number of lanes. Only `mad` differs: the baseline doesn't fuse it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#elif defined(KERNEL_NEON)
#include <arm_neon.h>
#endif

#if defined(__AVX512F__)
#define KERNEL_NAME "avx512"
#define INTRINSIC(name) _mm512_##name
enum { LANES = 16 };
#elif defined(__AVX2__)
#define KERNEL_NAME "avx2"
#define INTRINSIC(name) _mm256_##name
enum { LANES = 8 };
#elif defined(KERNEL_NEON)
#define KERNEL_NAME "neon"
enum { LANES = 4 };
#else
#define KERNEL_NAME "baseline"
#define INTRINSIC(name) _mm_##name
enum { LANES = 4 };
#endif

/* Ends the declaration of a function that every kernel has its own copy of. */
#define PER_KERNEL(name) __asm__(#name "_" KERNEL_NAME)

#define INLINE static inline __attribute__((always_inline))

/* Visits the number of each set bit, lowest first. */
// NOLINTBEGIN(bugprone-macro-parentheses): `bit` is declared here
#define FOR_EACH_BIT(bit, bits)                                                                    \
    for (uint64_t bit##_rest = (bits), bit;                                                        \
         bit##_rest && (bit = (uint64_t)__builtin_ctzll(bit##_rest), true);                        \
         bit##_rest &= bit##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

typedef float Lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));

INLINE Lanes splat(float value) {
    return value - (Lanes){0};
}

INLINE Ints splat_int(int32_t value) {
    return value + (Ints){0};
}

INLINE Lanes load(const void *from) {
    Lanes value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, Lanes value) {
    memcpy(to, &value, sizeof value);
}

INLINE uint32_t word_at(const void *from) {
    uint32_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

INLINE Ints lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (Ints)load(numbers);
}

/* Masks combine with &, | and ~. */
#ifdef __AVX512F__
typedef __mmask16 Mask;
#define COMPARISON(name, operator, predicate)                                                      \
    INLINE Mask name(Lanes a, Lanes b) {                                                           \
        return _mm512_cmp_ps_mask(a, b, predicate);                                                \
    }
#else
typedef Ints Mask;
#define COMPARISON(name, operator, predicate)                                                      \
    INLINE Mask name(Lanes a, Lanes b) {                                                           \
        return a operator b;                                                                       \
    }
#endif

/* All are false for NaN. */
COMPARISON(less, <, _CMP_LT_OQ)
COMPARISON(at_most, <=, _CMP_LE_OQ)
COMPARISON(equal, ==, _CMP_EQ_OQ)

#ifdef __AVX512F__

INLINE Mask less_int(Ints a, Ints b) {
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE Mask equal_int(Ints a, Ints b) {
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

INLINE uint32_t bits_of(Mask mask) {
    return mask;
}

INLINE Mask mask_of(uint32_t bits) {
    return (Mask)bits;
}

INLINE Lanes pick(Mask mask, Lanes yes, Lanes no) {
    return _mm512_mask_blend_ps(mask, no, yes);
}

INLINE Lanes zero_unless(Mask mask, Lanes value) {
    return pick(mask, value, (Lanes){0});
}

#else

INLINE Mask less_int(Ints a, Ints b) {
    return a < b;
}

INLINE Mask equal_int(Ints a, Ints b) {
    return a == b;
}

INLINE uint32_t bits_of(Mask mask) {
#ifdef __SSE2__
    return (uint32_t)INTRINSIC(movemask_ps)((Lanes)mask);
#elif defined(KERNEL_NEON)
    return (uint32_t)vaddvq_s32(mask & (1 << lane_numbers()));
#else
    Ints bits = mask & (1 << lane_numbers());
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

INLINE Mask mask_of(uint32_t bits) {
    Ints own_bit = 1 << lane_numbers();
    return (own_bit & (int32_t)bits) == own_bit;
}

INLINE Lanes pick(Mask mask, Lanes yes, Lanes no) {
#ifdef __AVX2__
    return _mm256_blendv_ps(no, yes, (Lanes)mask);
#else
    return (Lanes)((mask & (Ints)yes) | (~mask & (Ints)no));
#endif
}

INLINE Lanes zero_unless(Mask mask, Lanes value) {
    return (Lanes)(mask & (Ints)value);
}

#endif

/* Where instruction sets disagree, x86 sets the rule. `min` and `max` give their second argument if
 * either is NaN, and `truncated` gives INT32_MIN for NaN and for all that is out of range. */
#ifdef __SSE2__

INLINE Lanes min(Lanes a, Lanes b) {
    return INTRINSIC(min_ps)(a, b);
}

INLINE Lanes max(Lanes a, Lanes b) {
    return INTRINSIC(max_ps)(a, b);
}

INLINE Lanes square_root(Lanes a) {
    return INTRINSIC(sqrt_ps)(a);
}

INLINE Ints truncated(Lanes a) {
    return (Ints)INTRINSIC(cvttps_epi32)(a);
}

#else

INLINE Lanes min(Lanes a, Lanes b) {
    return pick(a < b, a, b);
}

INLINE Lanes max(Lanes a, Lanes b) {
    return pick(a > b, a, b);
}

INLINE Lanes square_root(Lanes a) {
#ifdef KERNEL_NEON
    return vsqrtq_f32(a);
#else
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = __builtin_sqrtf(a[lane]);
    return a;
#endif
}

INLINE Ints truncated(Lanes a) {
    Mask fits = (Lanes)((Ints)a & INT32_MAX) < 0x1p31f;
    return __builtin_convertvector(pick(fits, a, splat(-0x1p31f)), Ints);
}

#endif

/* a * b + c */
INLINE Lanes mad(Lanes a, Lanes b, Lanes c) {
#ifdef __AVX2__
    return INTRINSIC(fmadd_ps)(a, b, c);
#elif defined(KERNEL_NEON)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

/* c - a * b */
INLINE Lanes nmad(Lanes a, Lanes b, Lanes c) {
#ifdef __AVX2__
    return INTRINSIC(fnmadd_ps)(a, b, c);
#elif defined(KERNEL_NEON)
    return vfmsq_f32(c, a, b);
#else
    return c - a * b;
#endif
}

/* a * b - c * d, without the loss that cancellation brings. */
INLINE Lanes product_difference(Lanes a, Lanes b, Lanes c, Lanes d) {
#if defined(__AVX2__) || defined(KERNEL_NEON)
    Lanes rounded = c * d;
    return mad(a, b, -rounded) + nmad(c, d, rounded);
#else
    typedef double Doubles __attribute__((vector_size(8 * LANES)));
    return __builtin_convertvector(
        __builtin_convertvector(a, Doubles) * __builtin_convertvector(b, Doubles) -
            __builtin_convertvector(c, Doubles) * __builtin_convertvector(d, Doubles),
        Lanes);
#endif
}

/* Lane i gets lane from[i] % LANES of the value. */
INLINE Lanes permute(Lanes value, Ints from) {
#if defined(__AVX512F__)
    return _mm512_permutexvar_ps((__m512i)from, value);
#elif defined(__AVX2__)
    return _mm256_permutevar8x32_ps(value, (__m256i)from);
#elif defined(KERNEL_NEON)
    Ints bytes = (from & (LANES - 1)) * 0x04040404 + 0x03020100;
    return (Lanes)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)bytes);
#else
    from &= LANES - 1;
    return (Lanes){value[from[0]], value[from[1]], value[from[2]], value[from[3]]};
#endif
}

/* Lane i gets lane i ^ step, for a constant power of two. */
INLINE Lanes swap_lanes(Lanes value, int32_t step) {
#ifdef __AVX2__
    if (step == 1)
        return INTRINSIC(permute_ps)(value, 0xb1);
    if (step == 2)
        return INTRINSIC(permute_ps)(value, 0x4e);
#ifndef __AVX512F__
    return _mm256_permute2f128_ps(value, value, 1);
#endif
#endif
    return permute(value, lane_numbers() ^ step);
}

/* Every index must be in range. AVX2's own gather is slower than this on most processors. */
INLINE Ints gather(const uint32_t *words, Ints index) {
#ifdef __AVX512F__
    return (Ints)_mm512_i32gather_epi32((__m512i)index, words, 4);
#else
    uint32_t at[LANES];
    store(at, (Lanes)index);
    __asm__("" : "+m"(at)); /* loading the indices is quicker than extracting them */
#ifdef __AVX2__
    return (Ints)(Words){words[at[0]], words[at[1]], words[at[2]], words[at[3]],
                         words[at[4]], words[at[5]], words[at[6]], words[at[7]]};
#else
    return (Ints)(Words){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
#endif
#endif
}

/* For a mask of up to eight lanes, the numbers of those that are set, four bits each. */
#define SET_LANE(bits, n) (((bits) >> (n)&1U) * (n) << 4 * __builtin_popcount((bits) % (1 << (n))))
#define SET_LANES_1(b)                                                                             \
    SET_LANE(b, 1) | SET_LANE(b, 2) | SET_LANE(b, 3) | SET_LANE(b, 4) | SET_LANE(b, 5) |           \
        SET_LANE(b, 6) | SET_LANE(b, 7)
#define SET_LANES_4(b)                                                                             \
    SET_LANES_1(b), SET_LANES_1((b) + 1), SET_LANES_1((b) + 2), SET_LANES_1((b) + 3)
#define SET_LANES_16(b)                                                                            \
    SET_LANES_4(b), SET_LANES_4((b) + 4), SET_LANES_4((b) + 8), SET_LANES_4((b) + 12)
#define SET_LANES_64(b)                                                                            \
    SET_LANES_16(b), SET_LANES_16((b) + 16), SET_LANES_16((b) + 32), SET_LANES_16((b) + 48)

/* The numbers of the set lanes, in the first lanes. A table serves where `pext` could, since that
 * takes hundreds of cycles on AMD's first two generations of Zen. */
INLINE Ints set_lanes(Mask mask) {
#ifdef __AVX512F__
    return (Ints)_mm512_maskz_compress_epi32(mask, (__m512i)lane_numbers());
#else
    static const uint32_t table[] = {SET_LANES_64(0), SET_LANES_64(64), SET_LANES_64(128),
                                     SET_LANES_64(192)};
    return splat_int((int32_t)table[bits_of(mask)]) >> 4 * lane_numbers() & 7;
#endif
}
