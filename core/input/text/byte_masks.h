/* Compares 32 bytes at once. Bit i of a mask stands for byte i. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { MASK_BYTES = 32 };

typedef uint8_t Bytes16 __attribute__((vector_size(16)));
typedef char Truths16 __attribute__((vector_size(16)));

static inline Bytes16 load_16(const char *at) {
    Bytes16 bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline uint32_t mask_of(Truths16 truths) {
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128(truths);
#else
    /* Each byte keeps its own bit, and the product adds the bytes up. */
    Bytes16 bits =
        (Bytes16)truths & (Bytes16){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t halves[2], ones = 0x0101010101010101U;
    memcpy(halves, &bits, sizeof halves);
    return (uint32_t)(halves[0] * ones >> 56 | halves[1] * ones >> 56 << 8);
#endif
}

static inline uint32_t mask_equal(const char *at, uint8_t byte) {
    return mask_of((Truths16)(load_16(at) == byte)) | mask_of((Truths16)(load_16(at + 16) == byte))
                                                          << 16;
}

static inline uint32_t mask_up_to(const char *at, uint8_t byte) {
    return mask_of((Truths16)(load_16(at) <= byte)) | mask_of((Truths16)(load_16(at + 16) <= byte))
                                                          << 16;
}

/* The number of bits set. Plain x86-64 has no instruction for it. */
static inline uint32_t mask_count(uint32_t mask) {
    mask -= mask >> 1 & 0x55555555U;
    mask = (mask & 0x33333333U) + (mask >> 2 & 0x33333333U);
    return ((mask + (mask >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24;
}
