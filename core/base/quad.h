/* Four floats in one register: a point with a spare lane, or a colour with its alpha. */
#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float Quad __attribute__((vector_size(16)));

typedef int QuadBits __attribute__((vector_size(16)));

static inline Quad quad_min(Quad a, Quad b) {
#ifdef __SSE__
    return _mm_min_ps(a, b);
#else
    for (int i = 0; i < 4; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
#endif
}

static inline Quad quad_max(Quad a, Quad b) {
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return -quad_min(-a, -b);
#endif
}

static inline Quad quad_all(float value) {
    return (Quad){value, value, value, value};
}
