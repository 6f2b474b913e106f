/* The sRGB transfer function (IEC 61966-2-1), for levels from 0 to 1. */
#pragma once

/* Below this level the function is a straight line. Above it, this polynomial, from the constant
 * up, stands in for the power where every texel is decoded: to a hundredth of an 8-bit step. */
#define SRGB_TOE 0.04045f
#define SRGB_SLOPE 12.92f
enum { SRGB_TERMS = 7 };
static const float SRGB_SERIES[SRGB_TERMS] = {0.000891654316f, 0.0337944855f, 0.505724122f,
                                              0.738233957f,    -0.472093613f, 0.25799894f,
                                              -0.0645495455f};

float srgb_decode(float level);
float srgb_encode(float linear);
