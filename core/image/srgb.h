/* The sRGB transfer function (IEC 61966-2-1), for levels from 0 to 1. */
#pragma once

/* Below this level the function is a straight line. Above it, this polynomial, from the constant
 * up, stands in for the power where every texel is decoded: to a fiftieth of an 8-bit step. */
#define SRGB_TOE 0.04045f
#define SRGB_SLOPE 12.92f
enum { SRGB_TERMS = 6 };
static const float SRGB_SERIES[SRGB_TERMS] = {0.000930371486f, 0.0323052708f, 0.523424826f,
                                              0.653447218f,    -0.288696688f, 0.0785890006f};

float srgb_decode(float level);
float srgb_encode(float linear);
