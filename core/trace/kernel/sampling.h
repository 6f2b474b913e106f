/* Numbers that are spread evenly, and the shapes that they are spread over. */
#pragma once

#include "trace/kernel/vec.h"

/* Three axes at right angles, of unit length. */
typedef struct {
    Vec x, y, z;
} Frame;

/* After Duff and others, "Building an Orthonormal Basis, Revisited" (2017). The axes flip at a tilt
 * that few faces have, since a flip on a flat wall would show in a fixed pattern of rays. */
INLINE Frame frame_around(Vec n) {
    Lanes sign = flip_by(ONE, n.z + 0.3f), a = -1 / (sign + n.z), b = n.x * n.y * a;
    return (Frame){
        {1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}, n};
}

INLINE Vec to_frame(const Frame *frame, Vec v) {
    return (Vec){dot(frame->x, v), dot(frame->y, v), dot(frame->z, v)};
}

INLINE Vec from_frame(const Frame *frame, Vec v) {
    return vec_along(vec_along(vec_scale(frame->x, v.x), frame->y, v.y), frame->z, v.z);
}

INLINE Vec on_sphere(Lanes turn, Lanes z) {
    Lanes ring = square_root(max(nmad(z, z, ONE), ZERO));
    return (Vec){ring * cosine_of_turns(turn), ring * cosine_of_turns(turn - 0.25f), z};
}

/* About +z, with the density z / pi. Its x and y are spread evenly over the unit disc. */
INLINE Vec sample_cosine(Point2 u) {
    return on_sphere(u.x, square_root(1 - u.y));
}

INLINE Words reverse_bits(Words a) {
    a = (a & 0x55555555) << 1 | (a >> 1 & 0x55555555);
    a = (a & 0x33333333) << 2 | (a >> 2 & 0x33333333);
    a = (a & 0x0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f);
    a = (a & 0x00ff00ff) << 8 | (a >> 8 & 0x00ff00ff);
    return a << 16 | a >> 16;
}

INLINE Words hash_words(Words a) {
    a = (a ^ a >> 16) * 0x9e3779b1U;
    a = (a ^ a >> 15) * 0x85ebca77U;
    return a ^ a >> 16;
}

/* A permutation in which each bit depends only on those below it (Laine and Karras 2011). Between
 * two reversals of the bits, that is Owen's scrambling. */
INLINE Words scramble_upwards(Words a, Words seed) {
    a ^= a * 0x9e3779b6U;
    a = (a + seed) * (seed >> 16 | 1);
    return a ^ a * 0x7f4a7c16U;
}

/* Names a pixel's sample, whose number is below 2^12. */
INLINE Ints sample_key(Ints x, Ints y, Ints number) {
    return (Ints)(reverse_bits((Words)number) | hash_words((Words)(x + y * 65536)) >> 12);
}

/* Two numbers from 0 to 1 for this sample and dimension. Over a pixel's samples they are the first
 * two dimensions of Sobol's sequence, shuffled and scrambled as in Burley's "Practical Hash-based
 * Owen Scrambling" (2020). */
INLINE Point2 sample_2d(Ints key, uint32_t dimension) {
    Words seed = hash_words(((Words)key & 0xfffff) + dimension * 0x68bc21ebU);
    Words first = reverse_bits(scramble_upwards((Words)key & 0xfff00000, seed)), second = first;
    second ^= second >> 1 & 0x55555555;
    second ^= second >> 2 & 0x33333333;
    second ^= second >> 4 & 0x0f0f0f0f;
    second ^= second >> 8 & 0x00ff00ff;
    second ^= second >> 16;
    first = reverse_bits(scramble_upwards(first, seed * 0xc2b2ae3dU));
    second = reverse_bits(scramble_upwards(second, seed * 0x27d4eb2fU));
    return (Point2){to_floats((Ints)(first >> 8)) * 0x1p-24f,
                    to_floats((Ints)(second >> 8)) * 0x1p-24f};
}
